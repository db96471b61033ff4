// Both shadow nodes beside stock CSM, on 2,500 boxes, with targets beside figures. Build first.
// node bench/nodes.js --adapter hardware [--size 1920x1080] [receivers] [submission] [error] [checks]
import { parseArgs } from 'node:util';
import { runChecks } from './nodes/verdicts.js';
import { openPages } from './support/pages.js';
import { describeMachine, record } from './support/record.js';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    adapter: { type: 'string', default: 'software' },
    size: { type: 'string', default: '1920x1080' },
    frames: { type: 'string', default: '150' },
    browser: { type: 'string' },
    out: { type: 'string', default: 'reports/bench-nodes' },
  },
});
const [width, height] = values.size.split('x').map(Number);
const frames = Number(values.frames);
const NODES = ['clipmap', 'atlas'];
const BANDS_METRES = [25, 50, 100, 200, 300];
const USUAL_VIEW = { heightMetres: 16, fov: 50, sunDegrees: 48, width, height };
const OTHER_VIEWS = {
  '2 m up': { heightMetres: 2 },
  '60 m up': { heightMetres: 60 },
  'a 30° lens': { fov: 30 },
  'an 80° lens': { fov: 80 },
  'the sun 15° high': { sunDegrees: 15 },
  'the sun 75° high': { sunDegrees: 75 },
  'a third of the size': { width: Math.round(width / 3), height: Math.round(height / 3) },
  'an upright picture': { width: height, height: width },
};

const pages = await openPages(new URL('nodes/page.js', import.meta.url), values);
const rows = [];
const figure = (value) => Number(value.toPrecision(3)).toLocaleString('en-US', { maximumFractionDigits: 5 });

/** `measured` has a figure for each kind; `targets` has the largest ratio to CSM for those that have one. */
function addRow(name, measured, targets = {}) {
  const cell = (kind) => {
    if (measured[kind] === undefined) return '';
    const ratio = measured[kind] / measured.csm;
    const missed = !Number.isFinite(measured[kind]) || ratio > targets[kind];
    if (missed) process.exitCode = 1;
    return `${figure(measured[kind])}${measured.csm ? ` (${Number(ratio.toPrecision(2))}x)` : ''}${missed ? ' **missed**' : ''}`;
  };
  const wanted = NODES.map((kind) => (kind in targets ? `${targets[kind]}x` : 'none')).join(', ');
  rows.push([name, figure(measured.csm), ...NODES.map(cell), wanted]);
  console.error(rows.at(-1).join(' | '));
}

async function measure(name, kinds, options) {
  const results = {};
  for (const kind of kinds) results[kind] = await pages.call(name, { kind, width, height, ...options });
  return (pick) => Object.fromEntries(kinds.map((kind) => [kind, pick(results[kind], results)]));
}

const both = (ratio) => ({ clipmap: ratio, atlas: ratio });

async function receivers() {
  if (values.adapter !== 'hardware')
    return rows.push(['Receivers: not timed without --adapter hardware', '', '', '', '']);
  const kinds = ['none', 'frozen', 'csm', ...NODES, 'plain atlas'];
  const ms = (await measure('receiverMs', kinds, { frames: 30 }))((own, { none }) => own - none);
  addRow(`Receivers, GPU ms above no shadows (one frozen map: ${figure(ms.frozen)})`, ms, { clipmap: 1, atlas: 2 });
  addRow('The same, with no penumbras or contact march', { csm: ms.csm, atlas: ms['plain atlas'] }, { atlas: 1 });
  const harder = {
    'with 20 movers': { movers: 20 },
    'with two-sided casters and a ground that casts': { twoSided: true },
  };
  for (const [name, options] of Object.entries(harder)) {
    const of = await measure('receiverMs', ['none', 'csm', ...NODES], { frames: 30, ...options });
    addRow(
      `Receivers ${name}`,
      of((own, { none }) => own - none),
      options.movers ? { clipmap: 1, atlas: 2 } : {},
    );
  }
}

async function error() {
  const errors = (view) => measure('error', ['csm', ...NODES], { ...USUAL_VIEW, bandsMetres: BANDS_METRES, ...view });
  const views = Object.entries({ '16 m up': {}, ...OTHER_VIEWS });
  // Nothing is timed here, so a GPU takes the views together.
  const early = values.adapter === 'hardware' ? views.map(([, view]) => errors(view)) : [];
  for (const [index, [name, view]] of views.entries()) {
    const of = await (early[index] ?? errors(view));
    const mean = of((own) => own.mean);
    addRow(`Mean error against exact rays: ${name}`, mean, { clipmap: 0.9 });
    const bands = BANDS_METRES.map((end, band) => ({ end, ...of((own) => own.bands[band]) })).filter(({ csm }) => csm);
    const [worst] = bands.toSorted((a, b) => b.clipmap / b.csm - a.clipmap / a.csm);
    addRow(`… in the clipmap's worst band, up to ${worst.end} m`, worst, { clipmap: 1.1 });
  }
  const turning = (await errors({ turning: true }))((own) => own.mean);
  addRow('Mean error under a sun that turns 0.01° a frame', turning, both(1));
}

async function submission() {
  // The picture's size changes no draw, and a small one leaves the CPU alone in the frame.
  const run = (story) => measure('submission', ['none', 'csm', ...NODES], { story, frames, width: 320, height: 180 });
  const [mean, worst] = [(own) => own.meanDraws, (own) => own.worstDraws];
  const cpu = (own, { none }) => own.cpuMs - none.cpuMs;
  const sun = await run('sun');
  addRow('Turning sun: shadow draws', sun(mean), both(0.1));
  addRow('Turning sun: draws in the worst frame', sun(worst), both(0.35));
  addRow('Turning sun: CPU ms above no shadows', sun(cpu), both(0.25));
  const unmerged = await run('sun, unmerged');
  addRow('Turning sun, casters that cannot be merged: shadow draws', unmerged(mean));
  addRow('… draws in the worst frame', unmerged(worst));
  addRow('… CPU ms above no shadows', unmerged(cpu));
  addRow('A third of the casters bent by wind: CPU ms above no shadows', (await run('wind'))(cpu), both(0.35));
  const flight = await run('flight');
  addRow('Flight: shadow draws', flight(mean), { clipmap: 0.003 });
  addRow('Flight: draws in the worst frame', flight(worst), both(0.15));
  addRow('Flight with 20 movers: shadow draws', (await run('movers'))(mean), both(0.05));
  addRow('At rest: draws in the worst frame', (await run('rest'))(worst), both(0));
}

async function checks() {
  const of = await runChecks(values);
  const PER_MILLION = 1e-6;
  addRow('City: shadow MiB', of('city', 'shadow.bytes', 2 ** 20), both(1));
  addRow('City: pixels in a million that shimmer', of('city', 'shimmer.ratio', PER_MILLION), both(1));
  for (const place of ['City', 'Lab']) {
    const here = (metric, unit) => of(place.toLowerCase(), metric, unit);
    addRow(`${place}: truth error`, here('truth.errorRatio'), both(1.1));
    addRow(`${place}: pixels in a million with acne`, here('truth.acneRatio', PER_MILLION), both(1));
    addRow(`${place}: pixels in a million in contact gaps`, here('truth.contactGapRatio', PER_MILLION), { atlas: 1 });
    addRow(`${place}: width of those gaps, m`, here('truth.contactGap'), { atlas: 1 });
  }
}

try {
  for (const part of [receivers, submission, error, checks]) {
    if (positionals.length === 0 || positionals.includes(part.name)) await part();
  }
  const { description, three } = await pages.call('environment');
  const machine = { adapter: { description, type: values.adapter }, width, height, three, browser: pages.browser };
  record(describeMachine(machine), ['', 'CSM', 'Clipmap', 'Atlas', 'Targets'], rows);
} finally {
  await pages.close();
}

// Both shadow nodes beside stock CSM, on 2,500 boxes. Build first.
// node bench/nodes.js --adapter hardware [--size 1920x1080] [receivers] [draws] [error] [checks]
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
const USUAL_VIEW = { heightMetres: 16, fov: 50, sunDegrees: 48, width, height };
const VIEWS = [
  {},
  { heightMetres: 2 },
  { heightMetres: 60 },
  { fov: 30 },
  { fov: 80 },
  { sunDegrees: 15 },
  { sunDegrees: 75 },
  { width: height, height: width },
  { turning: true },
];

const pages = await openPages(new URL('nodes/page.js', import.meta.url), values);
const rows = [];
const figure = (value) => Number(value.toPrecision(3)).toLocaleString('en-US', { maximumFractionDigits: 5 });

/** `measured` has a figure for each kind. */
function addRow(name, measured) {
  const ratioOf = (kind) => (measured.csm ? ` (${Number((measured[kind] / measured.csm).toPrecision(2))}x)` : '');
  const cell = (kind) => (kind in measured ? figure(measured[kind]) + ratioOf(kind) : '');
  rows.push([name, figure(measured.csm), ...NODES.map(cell)]);
  console.error(rows.at(-1).join(' | '));
}

async function measure(name, kinds, options) {
  const results = {};
  for (const kind of kinds) results[kind] = await pages.call(name, { kind, width, height, ...options });
  return (pick) => Object.fromEntries(kinds.map((kind) => [kind, pick(results[kind], results)]));
}

async function receivers() {
  // Software's times say nothing of a GPU.
  if (values.adapter !== 'hardware') return;
  const scenes = { '': {}, ', with 20 movers': { movers: 20 }, ', all two-sided and casting': { twoSided: true } };
  for (const [name, options] of Object.entries(scenes)) {
    const of = await measure('receiverMs', ['none', 'csm', ...NODES, 'plain atlas'], { frames: 15, ...options });
    const ms = of((own, { none }) => own - none);
    addRow(`GPU ms for receivers${name}`, { ...ms, atlas: ms['plain atlas'] });
    if (!name) addRow('The same, with penumbras and contact shadows', { csm: ms.csm, atlas: ms.atlas });
  }
}

async function error() {
  const errors = async (view) => (await measure('error', ['csm', ...NODES], { ...USUAL_VIEW, ...view }))((own) => own);
  // Nothing is timed here, so a GPU takes the views together.
  const early = values.adapter === 'hardware' ? VIEWS.map(errors) : [];
  const all = [];
  for (const [index, view] of VIEWS.entries()) all.push(await (early[index] ?? errors(view)));
  addRow('Mean error', all[0]);
  const [worst] = all.toSorted((a, b) => b.clipmap / b.csm - a.clipmap / a.csm);
  addRow(`The same, in the clipmap's worst of ${VIEWS.length} views`, worst);
}

async function draws() {
  const stories = { flight: 'in flight', movers: 'with 20 movers', sun: 'under a turning sun' };
  for (const [story, name] of Object.entries(stories)) {
    // The picture's size changes no draw.
    const of = await measure('meanDraws', ['csm', ...NODES], { story, frames, width: 320, height: 180 });
    addRow(
      `Shadow draws a frame, ${name}`,
      of((own) => own),
    );
  }
}

async function checks() {
  const of = await runChecks(values);
  const PER_MILLION = 1e-6;
  addRow('City: shadow MiB', of('city', 'shadow.bytes', 2 ** 20));
  addRow('City: shimmer, pixels in a million', of('city', 'shimmer.ratio', PER_MILLION));
  for (const place of ['City', 'Lab']) {
    const here = (metric) => of(place.toLowerCase(), metric, PER_MILLION);
    addRow(`${place}: acne, pixels in a million`, here('truth.acneRatio'));
    addRow(`${place}: contact gaps, pixels in a million`, here('truth.contactGapRatio'));
  }
}

try {
  for (const part of [receivers, draws, error, checks]) {
    if (positionals.length === 0 || positionals.includes(part.name)) await part();
  }
  const { description, three } = await pages.call('environment');
  const machine = { adapter: { description, type: values.adapter }, width, height, three, browser: pages.browser };
  record(describeMachine(machine), ['', 'CSM', 'Clipmap', 'Atlas'], rows);
} finally {
  await pages.close();
}

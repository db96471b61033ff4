// The probes' share of frame CPU: the city's trace, against the same frames on a page that has no probes.
//   npm run build && node bench/probe-overhead.js [--adapter hardware] [--size 1920x1080] [--frames 120] [--rounds 6]
import { tmpdir } from 'node:os';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { max, median, min } from 'simple-statistics';
import { launchBrowser } from '../dist/capture/browser/launch.js';
import { captureCase } from '../dist/capture/capture-case.js';
import { freshPages } from '../dist/capture/fresh-pages.js';
import { serveFile } from '../dist/capture/site.js';
import { record } from './support/record.js';

const SCENES = { 'one map': '../fixtures/city-flight.js', CSM: '../fixtures/workload/stock-city.js' };
const defaults = { adapter: 'software', size: '160x90', frames: '60', rounds: '6' };
const { values: flags } = parseArgs({
  options: Object.fromEntries(
    Object.entries(defaults).map(([name, value]) => [name, { type: 'string', default: value }]),
  ),
});
const [width, height] = flags.size.split('x').map(Number);

const planFor = (scene) => ({
  id: 'city',
  scene: 'city',
  topology: 'as-authored',
  source: { kind: 'module', path: fileURLToPath(new URL(scene, import.meta.url)) },
  topologyPlan: { kind: 'as-authored' },
  target: { width, height, dpr: 1, refreshHz: 60 },
  views: {},
  checks: ['trace'],
  frames: Number(flags.frames),
  warmupFrames: 8,
  seed: 1,
  adapter: flags.adapter,
  timeoutSeconds: 300,
});

async function probed(browser, plan) {
  const { parts, problems, environment } = await captureCase(() => freshPages(browser, plan), plan, {
    directory: tmpdir(),
  });
  if (problems.length > 0) throw new Error(problems[0].message);
  return { ms: median(parts.trace.rounds[0]['frame.cpu']), adapter: environment.adapter };
}

/** Runs in the page: the least that a scene's bundle needs of its host, with nothing wrapped. */
function installBareHost(plan) {
  const nothing = () => {};
  const run = (work) => work();
  const hooks = {
    emit: nothing,
    adopt: nothing,
    probeOf: ({ backend }) => ({ kind: 'webgpu', describeAdapter: () => backend.device }),
    drawRandomFrom: nothing,
    withAnimationFrames: run,
    asHarnessWork: run,
  };
  globalThis.__SHADOWCHECK__ = { options: { plan }, ...hooks };
}

/** Runs in the page, paced as the trace is. */
async function timeBareFrames({ frames, warmupFrames, adapter }) {
  const stage = await globalThis.__SHADOWCHECK__.openStage();
  const [times, inFlight] = [[], []];
  for (let step = -warmupFrames; step < frames; step++) {
    const tick = { frame: Math.max(0, step), time: Math.max(0, step) / 60 };
    await new Promise(requestAnimationFrame);
    const startMs = performance.now();
    stage.moveCamera(tick);
    stage.draw(tick, () => {}, stage.camera);
    if (step >= 0) times.push(performance.now() - startMs);
    inFlight.push(stage.renderer.backend.device.queue.onSubmittedWorkDone());
    if (inFlight.length >= (adapter === 'hardware' ? 2 : 1)) await inFlight.shift();
  }
  return times;
}

async function bare(browser, plan) {
  const site = await serveFile(plan, plan.source);
  const context = await browser.createBrowserContext();
  try {
    const page = await context.newPage();
    await page.setViewport({ width, height });
    await page.evaluateOnNewDocument(installBareHost, plan);
    await site.load(page);
    return { ms: median(await page.evaluate(timeBareFrames, plan)) };
  } finally {
    await context.close();
    await site.close();
  }
}

const percent = (share) => `${(share * 100).toFixed(1)}%`;
const browser = await launchBrowser({ adapter: flags.adapter });
try {
  const rows = [];
  let machine;
  for (const [name, scene] of Object.entries(SCENES)) {
    const pairs = [];
    for (let round = 0; round < Number(flags.rounds); round++) {
      const pair = {};
      // Each goes first in turn, so that drift hits both alike.
      for (const run of round % 2 ? [probed, bare] : [bare, probed])
        pair[run.name] = await run(browser, planFor(scene));
      pairs.push(pair);
    }
    const shares = pairs.map((pair) => 1 - pair.bare.ms / pair.probed.ms);
    const { type, description } = pairs[0].probed.adapter;
    machine = `${description} (${type}), ${flags.size}`;
    rows.push([name, percent(median(shares)), `${percent(min(shares))} to ${percent(max(shares))}`, 'under 5%']);
  }
  record(machine, ['Shadows', 'Median share of frame CPU', 'Rounds', 'Target'], rows);
} finally {
  await browser.close();
}

// Holds the cost that `compare` estimates from counts against frame times on a GPU, on six scenes. Build first.
// node bench/compare-ranking.js
import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { run } from '../dist/index.js';
import { clearlyCheaper } from '../dist/judge/compare/cost.js';
import { estimatedTimes } from '../dist/judge/compare/estimate.js';
import { describeMachine, record } from './support/record.js';

const KINDS = ['single', 'csm', 'cascade-atlas', 'clipmap'];
const SCENES = [
  {
    bound: 'draws',
    size: '1920x1080',
    files: ['../fixtures/city-flight.js', 'scenes/city-movers.js', '../fixtures/city.js'],
  },
  {
    bound: 'fill',
    size: '3840x2160',
    files: ['../fixtures/courtyard.js', '../fixtures/field.js', '../fixtures/lighting-lab.js'],
  },
];

const { values } = parseArgs({
  options: {
    out: { type: 'string', default: join('reports', 'bench-compare-ranking') },
    frames: { type: 'string', default: '60' },
    browser: { type: 'string' },
  },
});

/** A GPU that waits lowers its clock, so only its fastest frame says what it can do. */
function measuredTime({ numbers, details }) {
  const gpuMs = details.trace.series['frame.gpu'].values.filter((ms) => ms !== null);
  return { value: Math.max(numbers['frame.cpu.p50'].value, Math.min(...gpuMs)), unit: 'ms' };
}

const rows = [];
let environment;
for (const { bound, size, files } of SCENES) {
  const out = join(values.out, bound);
  const sceneOf = (file) => ({
    source: fileURLToPath(new URL(file, import.meta.url)),
    topologies: KINDS,
    checks: ['trace'],
    frames: Number(values.frames),
  });
  const scenes = Object.fromEntries(files.map((file) => [/([\w-]+)\.js$/.exec(file)[1], sceneOf(file)]));
  await mkdir(out, { recursive: true });
  const config = join(out, 'shadowcheck.config.json');
  await writeFile(config, JSON.stringify({ scenes }));
  const report = await run({ config, out: join(out, 'report'), adapter: 'hardware', size, browser: values.browser });
  environment ??= report.environment;
  for (const scene of Object.keys(scenes)) {
    const cases = KINDS.map((kind) => report.cases.find((each) => each.scene === scene && each.topology === kind));
    const [estimated, measured] = [estimatedTimes(cases), cases.map(measuredTime)];
    const cells = cases.map((_, index) => `${estimated[index].value.toFixed(1)} / ${measured[index].value.toFixed(1)}`);
    const wrong = [];
    const order = (costs, a, b) => clearlyCheaper(costs[a], costs[b]) - clearlyCheaper(costs[b], costs[a]);
    for (const a of KINDS.keys()) {
      for (let b = 0; b < a; b++) {
        const [told, found] = [order(estimated, a, b), order(measured, a, b)];
        if (told !== found) wrong.push(told === 0 ? 'untold' : found === 0 ? 'tie' : '**reversed**');
        if (told * found < 0) process.exitCode = 1;
      }
    }
    rows.push([`${scene}, ${size}`, bound, ...cells, wrong.join(', ') || 'none']);
  }
}
record(describeMachine(environment), ['Scene', 'Bound by', ...KINDS, 'Pairs ranked otherwise'], rows);

// What the benchmarks share: their flags, one run of a config, and a table of figures against targets.
import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { run } from '../dist/index.js';
import { formatAmount, formatNumber } from '../dist/model/result/format-amount.js';
import { describeMachine, record } from './support/record.js';

/** Runs `configFor(frames)` once, with further options of `run`. `figure(scene, topology, metric)` is a quantity of that run. */
export async function runBenchmark(name, configFor, runOptions) {
  const { values } = parseArgs({
    options: {
      adapter: { type: 'string', default: 'software' },
      size: { type: 'string', default: '320x180' },
      frames: { type: 'string', default: '600' },
      out: { type: 'string', default: join('reports', `bench-${name}`) },
      browser: { type: 'string' },
    },
  });
  const { frames, out, ...options } = values;
  const config = join(out, 'shadowcheck.config.json');
  await mkdir(out, { recursive: true });
  await writeFile(config, JSON.stringify(configFor(Number(frames)), null, 2));
  const onProgress = ({ case: id, step, detail }) => step && !detail && console.error(`${id}: ${step}`);
  const report = await run({ ...runOptions, ...options, config, out: join(out, 'report'), onProgress });
  const figure = (scene, topology, metric) => {
    const { numbers, details } = report.cases.find((each) => each.scene === scene && each.topology === topology);
    // A GPU that waits for the CPU lowers its clock, so only the fastest frames of two runs are at the same one.
    const gpuMs = details.trace?.series['frame.gpu']?.values.filter((value) => value !== null);
    if (metric === 'frame.gpu.min' && gpuMs) return { value: Math.min(...gpuMs), unit: 'ms' };
    return numbers[metric] ?? { value: null, unit: '' };
  };
  return { report, figure, out };
}

/** A row has a `name`, `ours`, `theirs` and `others`. Its target, if any, is a `maxRatio` of the first two or a `max` of ours. */
function judged({ name, ours, theirs, others = [], maxRatio, max, needsGpu }, onGpu) {
  const values = [ours, theirs, ...others].map((quantity) => (onGpu || !needsGpu ? (quantity?.value ?? null) : null));
  const [our, their] = values;
  const ratio = our !== null && their ? our / their : null;
  const limit = maxRatio === undefined ? max : their === null ? null : maxRatio * their;
  const met = limit === undefined ? undefined : our === null || limit === null ? null : our <= limit;
  return { name, unit: ours.unit, values, ratio, maxRatio, max, met };
}

/** Prints the table as Markdown, saves it as that and as JSON, and fails the process if a target is missed. */
export async function publish({ report, out }, names, rows) {
  const { adapter } = report.environment;
  const results = rows.map((row) => judged(row, adapter.type === 'hardware'));
  const lines = results.map(({ name, unit, values, ratio, maxRatio, max, met }) => [
    name,
    ...names.map((_, column) => (Number.isFinite(values[column]) ? formatAmount(values[column], unit) : '')),
    ratio === null ? '' : formatNumber(ratio),
    maxRatio ? `ratio ≤ ${maxRatio}` : max === undefined ? '' : `≤ ${formatAmount(max, unit)}`,
    { true: 'met', false: '**missed**', null: 'not measured' }[met] ?? '',
  ]);
  const header = ['', ...names, `Ratio to ${names[1]}`, 'Target', ''];
  const markdown = record(describeMachine(report.environment), header, lines);
  await writeFile(join(out, 'table.md'), markdown);
  await writeFile(join(out, 'table.json'), JSON.stringify({ environment: report.environment, rows: results }, null, 2));
  if (results.some(({ met }) => met === false)) process.exitCode = 1;
}

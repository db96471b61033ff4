// Tunes each mutant that fails, and each CASE.js with its fault, and checks every module in a separate run.
//   node bench/tune.js [CASE.js...] [--mutants N] [--seed N] [--scenes PATTERN] [--minutes N] [--jobs N]
//     [--size 640x360] [--frames 60] [--check LIST] [--adapter hardware]
// A CASE.js exports `build(context, isFaulty)`. Its result is also held against its repair.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { basename, join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { median, sum } from 'simple-statistics';
import { goodScenes } from './mutants/good-scenes.js';
import { MUTATIONS } from './mutants/mutate.js';
import { followTree } from './support/process-tree.js';
import { describeMachine, record } from './support/record.js';
import { seeded } from './support/seeded.js';
import { inRepository, scratch } from './support/timed-cli.js';

const text = (fallback) => ({ type: 'string', default: fallback });
const { values, positionals } = parseArgs({
  options: {
    mutants: text('100'),
    seed: text('1'),
    scenes: text(''),
    minutes: text('Infinity'),
    jobs: text(`${Math.ceil(availableParallelism() * 0.75)}`),
    size: text('640x360'),
    check: { type: 'string' },
    frames: text('60'),
    adapter: text('software'),
  },
  allowPositionals: true,
});

const random = seeded(values.seed);
const oneOf = (items) => items[Math.floor(random() * items.length)];

const scenes = goodScenes([]).filter(({ name }) => new RegExp(values.scenes).test(name));
const [mutate, spoil] = ['mutants/mutate.js', 'tune/spoil.js'].map((file) =>
  JSON.stringify(inRepository(`bench/${file}`)),
);
const mutants = Array.from({ length: Number(values.mutants) }, () => {
  const [scene, mutation, amount] = [oneOf(scenes), oneOf(Object.keys(MUTATIONS)), random()];
  const renderer = scene.only ?? oneOf(['webgl', 'webgpu']);
  const source = scene.source({ mutation, amount }).replace(mutate, spoil);
  return { name: `${scene.name} ${renderer} ${mutation} ${amount.toFixed(2)}`, renderer, source };
});
const cases = positionals.map((file) => {
  const sourceOf = (isFaulty) =>
    `import { build } from ${JSON.stringify(resolve(file))};\nexport default (context) => build(context, ${isFaulty});`;
  const renderer = /Renderer: webgl/.test(readFileSync(file, 'utf8')) ? 'webgl' : 'webgpu';
  return { name: basename(file, '.js'), renderer, source: sourceOf(true), repair: sourceOf(false) };
});

const TUNED = `import build from './scene.js';
  import apply from './tune/tune/scene.js';
  export default async (context) => { const built = await build(context); apply({ ...context, ...built }); return built; };`;

/** One command in a job's folder, with the first case of its report. */
async function cli({ folder, renderer }, command, scene, source, check = values.check) {
  if (source) writeFileSync(join(folder, `${scene}.js`), source);
  const out = command === 'tune' ? 'tune' : `run-${scene}`;
  const flags = [
    '--size',
    values.size,
    '--frames',
    values.frames,
    '--adapter',
    values.adapter,
    '--renderer',
    renderer,
    '--workers',
    '1',
    '--out',
    out,
  ];
  const args = [
    inRepository('bin/shadowcheck.js'),
    command,
    `${scene}.js`,
    ...flags,
    ...(check ? ['--check', check] : []),
  ];
  const child = spawn(process.execPath, args, { cwd: folder, stdio: 'ignore', env: { ...process.env, CI: '1' } });
  const usage = followTree(child);
  await once(child, 'exit');
  const file = join(folder, out, 'report.json');
  const report = existsSync(file) ? JSON.parse(readFileSync(file, 'utf8')) : { cases: [{ findings: [], numbers: {} }] };
  const [{ findings, numbers, verdict }] = report.cases;
  const number = (metric) => numbers[metric]?.value ?? Number.NaN;
  const faults = findings.filter((finding) => finding.verdict === 'fail').map(({ rule }) => rule);
  const figures = {
    error: number('truth.errorRatio'),
    visible: number('truth.visibleErrorRatio'),
    bytes: number('shadow.bytes'),
  };
  return { ...usage(), ...figures, report, verdict, faults };
}

const shown = ({ error, bytes, faults }) =>
  `${(100 * error).toPrecision(3)}% ${bytes / 2 ** 20} MiB ${[...new Set(faults)].join('+') || 'pass'}`;

async function tuneOne(job, index) {
  job.folder = join(scratch, `${index}`);
  mkdirSync(job.folder);
  const before = await cli(job, 'run', 'scene', job.source);
  if (before.faults.length === 0) return { before };
  const tuned = await cli(job, 'tune', 'scene');
  const isWritten = existsSync(join(job.folder, 'tune/tune/scene.js'));
  const after = isWritten ? await cli(job, 'run', 'tuned', TUNED, 'truth,resources') : before;
  const repair = job.repair && (await cli(job, 'run', 'repair', job.repair, 'truth,resources'));
  const isCured = tuned.report.exitCode === 0 && after.verdict === 'pass';
  const isWorse =
    after.faults.some((rule) => !before.faults.includes(rule)) || after.visible > Math.max(1.1 * before.visible, 0.001);
  const ratio = tuned.cpuSeconds / before.cpuSeconds;
  const { trials, summary, changes = [] } = tuned.report.tunings?.[0] ?? {};
  const mark = isWorse ? 'WORSE' : isCured ? 'cured' : 'LEFT';
  console.log(
    `${mark} ${job.name}: ${shown(before)} -> ${shown(after)}${repair ? `, repair ${shown(repair)}` : ''}; ${trials} trials, ${ratio.toFixed(2)} runs`,
  );
  console.log(
    `  ${isCured ? '' : summary} ${changes.map(({ property, to }) => `${property.replace('shadow.', '')}=${to}`).join(' ')}`,
  );
  return { before, after, repair, isCured, isWorse, ratio, cpuSeconds: tuned.cpuSeconds };
}

const endMs = performance.now() + 60_000 * Number(values.minutes);
const [queue, results] = [[...cases, ...mutants].entries(), []];
const work = async () => {
  for (const [index, job] of queue) if (performance.now() < endMs) results.push(await tuneOne(job, index));
};
await Promise.all(Array.from({ length: Number(values.jobs) }, work));

const failing = results.filter(({ after }) => after);
const [ofCases, ofMutants] = [failing.filter(({ repair }) => repair), failing.filter(({ repair }) => !repair)];
const share = (some, holds) => `${some.filter(holds).length} of ${some.length}`;
const ratios = failing.map(({ ratio }) => ratio);
const total = sum(failing.map(({ cpuSeconds }) => cpuSeconds)) / sum(failing.map(({ before }) => before.cpuSeconds));
process.exitCode = Number(failing.some(({ isWorse }) => isWorse));
record(
  describeMachine(results[0].before.report.environment),
  [`${results.length} scenes, of which ${failing.length} fail`, 'Result'],
  [
    ['Mutants brought back to a pass', share(ofMutants, ({ isCured }) => isCured)],
    ['Cases cured', share(ofCases, ({ isCured }) => isCured)],
    [
      'Of those, with no more error or bytes than their repair',
      share(
        ofCases.filter(({ isCured }) => isCured),
        ({ after, repair }) => after.error <= repair.error && after.bytes <= repair.bytes,
      ),
    ],
    ['Made worse', share(failing, ({ isWorse }) => isWorse)],
    [
      'CPU time as a multiple of `run`: in all, median, most',
      [total, median([...ratios, total]), Math.max(...ratios)].map((each) => each.toFixed(2)).join(', '),
    ],
  ],
);

// Tunes each mutant that fails, and each CASE.js with its fault, and checks every module in a separate run.
//   node bench/tune.js [CASE.js...] [--mutants N] [--seed N] [--scenes PATTERN] [--batch N] [--jobs N]
//     [--size 640x360] [--frames 60] [--check LIST] [--adapter hardware]
// A CASE.js exports `build(context, isFaulty)`. Its result is also held against its repair.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { basename, join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { chunk } from 'simple-statistics';
import { goodScenes } from './mutants/good-scenes.js';
import { MUTATIONS } from './mutants/mutate.js';
import { describeMachine, record } from './support/record.js';
import { seeded } from './support/seeded.js';
import { inRepository, scratch } from './support/timed-cli.js';

const text = (fallback) => ({ type: 'string', default: fallback });
const { values, positionals } = parseArgs({
  options: {
    mutants: text('100'),
    seed: text('1'),
    scenes: text(''),
    batch: text('8'),
    jobs: text(`${Math.ceil(availableParallelism() / 2)}`),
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
const mutants = Array.from({ length: Number(values.mutants) }, (_, index) => {
  const [scene, mutation, amount] = [oneOf(scenes), oneOf(Object.keys(MUTATIONS)), random()];
  const renderer = scene.only ?? oneOf(['webgl', 'webgpu']);
  const source = scene.source({ mutation, amount }).replace(mutate, spoil);
  return { name: `${scene.name}-${mutation}-${index}`, renderer, source };
});
const cases = positionals.map((file) => {
  const path = JSON.stringify(resolve(file));
  const sourceOf = (isFaulty) =>
    `import { build } from ${path};\nexport * from ${path};\nexport default (context) => build(context, ${isFaulty});`;
  const renderer = /Renderer: webgl/.test(readFileSync(file, 'utf8')) ? 'webgl' : 'webgpu';
  return { name: basename(file, '.js'), renderer, source: sourceOf(true), repair: sourceOf(false) };
});

const tunedSource = (name, { module }) => `import build from './${name}.js';
  import apply from './tune/${module}';
  export * from './${name}.js';
  export default async (context) => { const built = await build(context); apply({ ...context, ...built }); return built; };`;

/** One command on some scene modules, which share its browser. Returns its report. */
async function cli(folder, renderer, command, sources, check) {
  for (const [name, source] of sources) writeFileSync(join(folder, `${name}.js`), source);
  const { size, frames, adapter } = values;
  const flags = Object.entries({ size, frames, adapter, renderer, check, workers: 1, out: command });
  const args = [
    ...sources.map(([name]) => `${name}.js`),
    ...flags.flatMap(([flag, value]) => (value ? [`--${flag}`, `${value}`] : [])),
  ];
  const options = { cwd: folder, stdio: 'ignore' };
  await once(spawn(process.execPath, [inRepository('bin/shadowcheck.js'), command, ...args], options), 'exit');
  return JSON.parse(readFileSync(join(folder, command, 'report.json'), 'utf8'));
}

function figuresIn(report, scene) {
  const { findings, numbers, verdict } = report.cases.find((each) => each.scene === scene);
  const [error, visible, bytes] = ['truth.errorRatio', 'truth.visibleErrorRatio', 'shadow.bytes'].map(
    (metric) => numbers[metric]?.value ?? Number.NaN,
  );
  const faults = findings.filter((finding) => finding.verdict === 'fail').map(({ rule }) => rule);
  return { error, visible, bytes, verdict, faults };
}

const shown = ({ error, bytes, faults, verdict }) =>
  `${(100 * error).toPrecision(4)}% ${bytes / 2 ** 20} MiB ${[...new Set(faults)].join('+') || verdict}`;

async function tuneBatch(jobs) {
  const run = cli.bind(null, mkdtempSync(join(scratch, 'batch-')), jobs[0].renderer);
  const tuned = await run(
    'tune',
    jobs.map(({ name, source }) => [name, source]),
    values.check,
  );
  const tuningOf = ({ name }) => tuned.tunings.find(({ scene }) => scene === name);
  const isChanged = (job) => tuningOf(job).changes.length > 0 && !tuningOf(job).isUnwritten;
  const sources = jobs
    .filter(isChanged)
    .flatMap(({ name, repair }) => [
      [`${name}-tuned`, tunedSource(name, tuningOf({ name }))],
      ...(repair ? [[`${name}-repair`, repair]] : []),
    ]);
  const checked = sources.length > 0 && (await run('run', sources, values.check ?? 'truth,shimmer,resources'));
  return jobs.map((job) => {
    const { trials, summary, changes, verdict } = tuningOf(job);
    const before = figuresIn(tuned, job.name);
    const after = isChanged(job) ? figuresIn(checked, `${job.name}-tuned`) : before;
    const repair = isChanged(job) && job.repair && figuresIn(checked, `${job.name}-repair`);
    const didFail = before.faults.length > 0;
    const isCured = didFail && verdict === 'pass' && after.verdict === 'pass';
    const isWorse =
      after.faults.some((rule) => !before.faults.includes(rule)) ||
      after.visible > Math.max(1.1 * before.visible, 0.001);
    const isWithinRepair = repair && after.error <= repair.error && after.bytes <= repair.bytes;
    const mark = isWorse
      ? 'WORSE'
      : !didFail
        ? 'sound'
        : !isCured
          ? 'LEFT'
          : repair && !isWithinRepair
            ? 'DEAR'
            : 'cured';
    console.log(
      `${mark} ${job.name} ${job.renderer}: ${shown(before)} -> ${shown(after)}${repair ? `, repair ${shown(repair)}` : ''}; ${trials} trials`,
      `\n  ${mark === 'LEFT' ? summary : ''} ${changes.map(({ property, to }) => `${property.replace('shadow.', '')}=${to}`).join(' ')}`,
    );
    return { ...job, didFail, isCured, isWorse, isWithinRepair, environment: tuned.environment };
  });
}

const batches = ['webgpu', 'webgl'].flatMap((kind) =>
  chunk(
    [...cases, ...mutants].filter(({ renderer }) => renderer === kind),
    Number(values.batch),
  ),
);
const [queue, results] = [batches.values(), []];
const work = async () => {
  for (const jobs of queue) results.push(...(await tuneBatch(jobs)));
};
await Promise.all(Array.from({ length: Number(values.jobs) }, work));

const failing = results.filter(({ didFail }) => didFail);
const [ofCases, ofMutants] = [failing.filter(({ repair }) => repair), failing.filter(({ repair }) => !repair)];
const share = (some, key) => `${some.filter((each) => each[key]).length} of ${some.length}`;
process.exitCode = Number(results.some(({ isWorse }) => isWorse));
record(
  describeMachine(results[0].environment),
  [`${results.length} scenes, of which ${failing.length} fail`, 'Result'],
  [
    ['Mutants brought back to a pass', share(ofMutants, 'isCured')],
    ['Cases cured', share(ofCases, 'isCured')],
    [
      'Of those, with no more error or bytes than their repair',
      share(
        ofCases.filter(({ isCured }) => isCured),
        'isWithinRepair',
      ),
    ],
    ['Made worse', share(results, 'isWorse')],
  ],
);

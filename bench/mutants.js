// Spoils one setting of each good scene at a time, and labels the result by how its picture differs from the good one.
//   node bench/mutants.js [CASE.js...] [MODEL.glb...] [--seed N] [--scenes PATTERN] [--each N] [--probes N] [--wrong FOLDER] [--adapter hardware]
import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { goodScenes } from './mutants/good-scenes.js';
import { labelOf } from './mutants/label.js';
import { MUTATIONS } from './mutants/mutate.js';
import { describeMachine, record } from './support/record.js';
import { runModules } from './support/timed-cli.js';

const text = (fallback) => ({ type: 'string', default: fallback });
const { values, positionals } = parseArgs({
  options: {
    seed: text('1'),
    each: text('10'),
    scenes: text(''),
    probes: text('30'),
    adapter: text('software'),
    wrong: { type: 'string' },
  },
  allowPositionals: true,
});
const BIAS_STEPS = 6;

let state = Number(values.seed);
/** Park and Miller's generator. */
const random = () => {
  state = (state * 48271 + 1) % 2147483647;
  return state / 2147483647;
};
const pick = (items, count) =>
  items
    .map((item) => [random(), item])
    .sort(([a], [b]) => a - b)
    .slice(0, count)
    .map(([, item]) => item);

let environment;

/** Runs each on its renderer, and returns those that it can draw, each with its `result`. */
function run(mutants, size = '640x360') {
  return ['webgl', 'webgpu'].flatMap((renderer) => {
    const own = mutants.filter((mutant) => mutant.renderer === renderer);
    const modules = own.map(({ scene, mutation, amount, scale }, index) => [
      `${scene.name}-${index}`,
      scene.source({ mutation, amount, scale }),
    ]);
    const flags = [
      '--check',
      'truth',
      '--frames',
      '1',
      '--size',
      size,
      '--renderer',
      renderer,
      '--adapter',
      values.adapter,
    ];
    const report = runModules(Object.fromEntries(modules), flags, {
      SHADOWCHECK_SAMPLES: values.wrong ? 'all' : 'none',
    });
    environment ??= report.environment;
    return own
      .map((mutant, index) => ({ ...mutant, result: report.cases[index] }))
      .filter(({ result }) => result.verdict !== 'skipped');
  });
}

const fails = ({ result }) => result.verdict === 'fail';
const passes = ({ result }) => result.verdict === 'pass';

/** A row of the table. What is wrong is named, and its evidence copied to `--wrong`. */
function row(what, mutants, isRight) {
  const wrong = mutants.filter((mutant) => !isRight(mutant));
  for (const { scene, mutation, amount, renderer, result } of wrong) {
    const name = `${scene.name}-${renderer}-${mutation}-${amount?.toFixed(2)}`;
    console.error(`${what}: ${name}: ${result.verdict}`, result.findings[0]?.message ?? '');
    if (values.wrong)
      cpSync(result.folder, join(values.wrong, `${what.replace(/\W+/g, '-')}-${name}`), { recursive: true });
  }
  console.error(`${what}: ${wrong.length} wrong of ${mutants.length}`);
  process.exitCode ||= Number(wrong.length > 0);
  return [what, `${mutants.length - wrong.length} of ${mutants.length}`];
}

const scenes = goodScenes(positionals).filter(({ name }) => new RegExp(values.scenes).test(name));
const unspoiled = run(
  scenes.flatMap((scene) => (scene.only ? [scene.only] : ['webgl', 'webgpu']).map((renderer) => ({ scene, renderer }))),
);
const goods = scenes
  .map((scene) => unspoiled.filter((good) => good.scene === scene && passes(good)))
  .filter(({ length }) => length > 0);
const mutants = run(
  goods.flatMap((renderings) =>
    pick(Object.keys(MUTATIONS), Number(values.each)).map((mutation) => {
      const [good] = pick(renderings, 1);
      return { ...good, good, mutation, amount: random(), hasBothRenderers: renderings.length > 1 };
    }),
  ),
).map((mutant) => ({ ...mutant, label: labelOf(mutant.good.result, mutant.result) }));
const labelled = (label) => mutants.filter((mutant) => mutant.label === label);

const rows = [
  row('Good scenes that pass', unspoiled, passes),
  row('Plain changes that fail', labelled('plain'), fails),
  row('Unseen changes that pass', labelled('unseen'), passes),
  [
    'Slight changes, for which either verdict is right',
    `${labelled('slight').length}, of which ${labelled('slight').filter(fails).length} fail`,
  ],
];

// Fog and a lookup that a node moves have lengths of their own, which are not scaled.
const clear = mutants.filter(
  ({ label, hasBothRenderers, scene }) =>
    label !== 'slight' && hasBothRenderers && !/fog|along|origin/.test(scene.name),
);
const probes = pick(clear, Number(values.probes)).map((mutant) => ({ ...mutant, verdict: mutant.result.verdict }));
const isUnchanged = ({ verdict, result }) => verdict === result.verdict;
const swapped = probes.map((mutant) => ({ ...mutant, renderer: mutant.renderer === 'webgl' ? 'webgpu' : 'webgl' }));
const ladders = run(
  pick(goods, Number(values.probes) / 3).flatMap(([good]) =>
    Array.from({ length: BIAS_STEPS }, (_, step) => ({
      ...good,
      mutation: 'large-bias',
      amount: step / (BIAS_STEPS - 1),
    })),
  ),
);
const staysFailed = (mutant) =>
  fails(mutant) || !ladders.some((less) => less.scene === mutant.scene && less.amount < mutant.amount && fails(less));

rows.push(
  row(
    'Same verdict at 100 times the scale, and at a hundredth',
    run([100, 0.01].flatMap((scale) => probes.map((mutant) => ({ ...mutant, scale })))),
    isUnchanged,
  ),
  row('Same verdict at twice the resolution', run(probes, '1280x720'), isUnchanged),
  row('Same verdict on the other renderer', run(swapped), isUnchanged),
  row('More of a bad bias turns no failure into a pass', ladders, staysFailed),
);
record(describeMachine(environment), [`${mutants.length} mutants of ${goods.length} scenes`, 'Right'], rows);

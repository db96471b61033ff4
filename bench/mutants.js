// Spoils one setting of each good scene at a time, and labels the result by how its picture differs from the good one.
//   node bench/mutants.js [CASE.js...] [MODEL.glb...] [--seed N] [--scenes PATTERN] [--each N] [--probes N]
//     [--wrong FOLDER] [--adapter hardware]
import { cpSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { sampleFileOf } from '../dist/store/samples.js';
import { goodScenes } from './mutants/good-scenes.js';
import { labelOf } from './mutants/label.js';
import { MUTATIONS } from './mutants/mutate.js';
import { runPages } from './mutants/run-pages.js';
import { describeMachine, record } from './support/record.js';
import { seeded } from './support/seeded.js';

const text = (fallback) => ({ type: 'string', default: fallback });
const { values, positionals } = parseArgs({
  options: {
    seed: text('1'),
    scenes: text(''),
    each: text('8'),
    probes: text('8'),
    adapter: text('software'),
    wrong: { type: 'string' },
  },
  allowPositionals: true,
});
const BIAS_STEPS = 6;

const random = seeded(values.seed);
const pick = (items, count) =>
  items
    .map((item) => [random(), item])
    .sort(([a], [b]) => a - b)
    .slice(0, Number(count))
    .map(([, item]) => item);

const run = (pages, size = '640x360') => runPages(pages, { size, adapter: values.adapter, keepsSamples: values.wrong });
const resultsOf = (pages) => pages.flatMap(({ results }) => results);
const fails = ({ result }) => result.verdict === 'fail';
const passes = ({ result }) => result.verdict === 'pass';

/** A row of the table. What is wrong is named, and its sample copied to `--wrong`. */
function row(what, mutants, isRight) {
  const wrong = mutants.filter((mutant) => !isRight(mutant));
  for (const { scene, mutation = 'good', amount = 0, renderer, scale = 1, result } of wrong) {
    const name = [what.split(' ').slice(0, 4).join('-'), scene.name, renderer, scale, mutation, amount.toFixed(2)].join(
      '_',
    );
    console.error(name, result.verdict, result.message);
    const sample = sampleFileOf(result.picture);
    if (values.wrong && existsSync(sample)) cpSync(sample, join(values.wrong, `${name}.sample`));
  }
  console.error(`${what}: ${wrong.length} wrong of ${mutants.length}`);
  process.exitCode ||= Number(wrong.length > 0);
  return [what, `${mutants.length - wrong.length} of ${mutants.length}`];
}

const scenes = goodScenes(positionals).filter(({ name }) => new RegExp(values.scenes).test(name));
const pages = run(
  scenes.flatMap((scene) => {
    const mutants = pick(Object.keys(MUTATIONS), values.each).map((mutation) => ({ mutation, amount: random() }));
    // A page starts again, and draws every map, once one is kept. That costs least at its start.
    mutants.sort((a, b) => b.mutation.startsWith('stale') - a.mutation.startsWith('stale'));
    return (scene.only ? [scene.only] : ['webgl', 'webgpu']).map((renderer) => ({ scene, renderer, mutants }));
  }),
);
const goods = pages.filter(passes);
const mutants = goods.flatMap((page) =>
  page.results.map((own) => ({ ...own, label: labelOf(page.result, own.result) })),
);
const labelled = (label) => mutants.filter((mutant) => mutant.label === label);
const slight = labelled('slight');
const rows = [
  row('Good scenes that pass', pages, passes),
  row('Plain changes that fail', labelled('plain'), fails),
  row('Unseen changes that pass', labelled('unseen'), passes),
  [
    'Slight changes, for which either verdict is right',
    `${slight.length}, of which ${slight.filter(fails).length} fail`,
  ],
];

const twinOf = ({ mutant }, renderer) => mutants.find((own) => own.mutant === mutant && own.renderer === renderer);
const isClear = (own) => twinOf(own, own.renderer).label !== 'slight';
const isUnchanged = (own) => own.result.verdict === twinOf(own, own.renderer).result.verdict;
// The renderers draw some mutants differently, and then their verdicts should differ.
const swapped = mutants.filter(
  (own) => own.renderer === 'webgpu' && isClear(own) && twinOf(own, 'webgl')?.label === own.label,
);
rows.push(
  row('Same on the other renderer', swapped, (own) => own.result.verdict === twinOf(own, 'webgl').result.verdict),
);

// Fog, and what a shader computes from a position, have lengths of their own that are not scaled.
const probed = pick(
  goods.filter(({ scene }) => !/fog|along|origin|fad|ripple|vast/.test(scene.name)),
  values.probes,
);
const scaled = run([100, 0.01].flatMap((scale) => probed.map((page) => ({ ...page, scale }))));
rows.push(row('Same at another scale, of 100 or 0.01', resultsOf(scaled).filter(isClear), isUnchanged));
rows.push(row('Same at twice the resolution', resultsOf(run(probed, '1280x720')).filter(isClear), isUnchanged));
const steps = Array.from({ length: BIAS_STEPS }, (_, step) => ({
  mutation: 'large-bias',
  amount: step / (BIAS_STEPS - 1),
}));
const ladders = resultsOf(run(probed.map((page) => ({ ...page, mutants: steps }))));
const staysFailed = (own, index = ladders.indexOf(own)) => own.amount === 0 || fails(own) || !fails(ladders[index - 1]);
rows.push(row('More of a bad bias turns no failure into a pass', ladders, staysFailed));
record(describeMachine(pages[0].environment), [`${mutants.length} mutants of ${scenes.length} scenes`, 'Right'], rows);

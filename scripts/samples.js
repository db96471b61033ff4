// Records one small sample of each labelled scene, on each renderer, into test/samples.
//   node scripts/samples.js [NAME...] [--adapter hardware]
import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { inRepository, runModules } from '../bench/support/timed-cli.js';
import { readSample, sampleBytes, sampleFileOf } from '../dist/store/samples.js';
import { cellNumbering } from '../dist/truth/sample/cut-out-answers.js';
import { labelledFor, RENDERERS } from '../fixtures/labelled.js';

const { values, positionals: names } = parseArgs({
  options: { adapter: { type: 'string', default: 'software' } },
  allowPositionals: true,
});
const FLAGS = ['--check', 'truth', '--size', '256x144', '--frames', '6', '--adapter', values.adapter];

/** One answer for each cell of a coarse grid over each triangle, placed at the cell's centre. */
function thinned(answers) {
  const [cellOf, cells] = [cellNumbering(), new Map()];
  const grid =
    new Set(answers.flatMap(({ questions }) => [...questions.filter((_, at) => at % 6 === 1)])).size > 50 ? 8 : 64;
  for (const { questions, opacities } of answers) {
    for (const [index, opacity] of opacities.entries()) {
      const question = questions.slice(6 * index, 6 * index + 6);
      const weights = new Float32Array(question.buffer, 16);
      weights.set(weights.map((weight) => (Math.min(grid - 1, Math.floor(Math.max(0, weight) * grid)) + 0.5) / grid));
      cells.set(cellOf(questions, index, grid), { question, opacity });
    }
  }
  const kept = [...cells].sort(([a], [b]) => a - b).map(([, cell]) => cell);
  return [
    {
      questions: Uint32Array.from(kept.flatMap(({ question }) => [...question])),
      opacities: Float32Array.from(kept, ({ opacity }) => opacity),
    },
  ];
}

/** The lowest bits of depths and face normals are noise, and nine tenths of a file. Few verdicts need the canvas. */
function shrunk({ sample, answers, distanceMetres }, { needsCanvas }) {
  const [words] = sample.surface.layers;
  const rounded = (half) => Math.min(0xff80, (half + 0x40) & 0x1ff80);
  for (let at = 0; at < words.length; at += 4) {
    words[at] = (words[at] + 0x100) & ~0x1ff;
    words[at + 2] = rounded(words[at + 2] & 0xffff) | (rounded(words[at + 2] >>> 16) << 16);
  }
  return {
    sample: { ...sample, picture: needsCanvas ? sample.picture : undefined },
    answers: thinned(answers),
    distanceMetres,
  };
}

/** The frame with the most error, and else the last. */
function worstOf(folder) {
  const { samples } = JSON.parse(readFileSync(join(folder, 'evidence.json'), 'utf8')).evidence.parts.truth;
  const errorOf = ({ lights }) => lights.flatMap(({ faults }) => faults).reduce((sum, { pixels }) => sum + pixels, 0);
  const started = samples.filter(({ lights }, index) => lights[0].settings.isEnabled || index === samples.length - 1);
  return started.reduce((worst, sample) => (errorOf(sample) >= errorOf(worst) ? sample : worst));
}

for (const renderer of RENDERERS) {
  const target = inRepository(`test/samples/${renderer}`);
  const scenes = labelledFor(renderer).filter(({ name }) => names.length === 0 || names.includes(name));
  if (names.length === 0) rmSync(target, { recursive: true, force: true });
  mkdirSync(target, { recursive: true });
  const modules = Object.fromEntries(scenes.map(({ name, source }) => [name, source()]));
  const { cases } = runModules(modules, [...FLAGS, '--renderer', renderer], { SHADOWCHECK_SAMPLES: 'all' });
  for (const { scene, verdict, folder, findings } of cases) {
    console.log(renderer, scene, verdict, findings.map(({ rule }) => rule).join(' '));
    const stored = readSample(join(folder, sampleFileOf(worstOf(folder).lights[0].rendered)));
    writeFileSync(
      join(target, `${scene}.sample`),
      sampleBytes(
        shrunk(
          stored,
          scenes.find(({ name }) => name === scene),
        ),
        9,
      ),
    );
  }
}

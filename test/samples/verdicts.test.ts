// `npm run samples` records these anew.
import { readdirSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { describe, expect, test } from 'vitest';
import { labelledFor, RENDERERS } from '../../fixtures/labelled.js';
import { readSample } from '../../src/store/samples.ts';
import { measureSample } from '../../src/truth/examine-sample.ts';
import { explain } from '../../src/truth/explain/faults.ts';
import { CAUSES } from '../../src/truth/explain/registry.ts';
import { examineStored, tracerOfStored } from '../../src/truth/sample/examine-stored.ts';
import { Search } from '../../src/tune/search.ts';
import { judgeLights } from '../support/judge-truth.ts';

const pathOf = (file) => fileURLToPath(new URL(file, import.meta.url));

/** The verdict on a sample, and under `unexplained` that with every cause switched off. */
async function judgeSample(renderer, name) {
  const stored = readSample(pathOf(`${renderer}/${name}.sample`));
  const measures = await measureSample(stored.sample, tracerOfStored(stored), stored);
  const [explained, unexplained] = [CAUSES, new Map()].map((causes) => {
    const lights = measures.map((measure) => explain(measure, causes).result);
    const pixels = stored.sample.surface.width * stored.sample.surface.height;
    return { lights, pixels, ...judgeLights(lights, pixels) };
  });
  return { ...explained, unexplained };
}

const verdicts = {};
const judged = (renderer, name) => (verdicts[`${renderer}/${name}`] ??= judgeSample(renderer, name));

/** What `tune` renders first. */
async function firstTrialOf({ lights, pixels }) {
  const samples = [{ view: 'default', frame: 0, pixels, lights }];
  const trials = [];
  const judge = ([sample], limit) =>
    sample && !limit ? judgeLights(sample.lights, pixels) : { findings: [], numbers: {} };
  const room = { bytes: 1, mostBytes: Infinity, mostSide: Infinity };
  const render = async (changes) => trials.push(changes) && samples;
  await new Search({ samples, lights: [], earlier: [], judge, try: render, ...room }).run();
  return trials[0];
}

const valuesOf = (changes) =>
  new Set(changes.map(({ target, path, property, to }) => `${target} ${path} ${property} ${to}`));

describe.each(RENDERERS)('recorded on %s', (renderer) => {
  const scenes = labelledFor(renderer);

  test('there is one sample of each labelled scene', () => {
    expect(readdirSync(pathOf(renderer)).sort()).toEqual(scenes.map(({ name }) => `${name}.sample`).sort());
  });

  test.each(scenes.filter(({ kind }) => kind))('$name fails as $kind, and also unexplained', async ({ name, kind }) => {
    const { verdict, findings, numbers, unexplained } = await judged(renderer, name);
    const kinds = new Set(findings.filter((finding) => finding.verdict === 'fail').map((finding) => finding.kind));
    expect([verdict, ...kinds]).toEqual(['fail', kind]);

    expect(unexplained.verdict).toBe('fail');
    const error = ({ 'truth.visibleErrorRatio': { value } }) => value ?? 0;
    expect(error(unexplained.numbers)).toBeCloseTo(error(numbers), 9);
  });

  test.each(scenes.filter(({ kind, hasNoFix }) => kind && !hasNoFix))(
    'the hint for $name is the first trial of tune',
    async ({ name }) => {
      const verdict = await judged(renderer, name);
      const hinted = verdict.findings.flatMap(({ fix = [] }) => fix);
      expect(hinted).not.toEqual([]);
      expect(valuesOf(await firstTrialOf(verdict))).toEqual(valuesOf(hinted));
    },
  );

  test.each(scenes.filter(({ kind }) => !kind))('$name passes', async ({ name, says = [] }) => {
    const { verdict, findings, unexplained } = await judged(renderer, name);
    expect([verdict, ...findings.map(({ rule }) => rule)]).toEqual(['pass', ...says]);
    expect(unexplained.verdict).toBe('pass');
  });
});

test.each([
  ['setup-area-light', 'setup/area-light', /RectAreaLight/],
  ['setup-no-casters', 'setup/no-casters', /castShadow = true/],
  ['setup-lamp-shut-in', 'setup/enclosed-light', /castShadow = false/],
  ['missing-through-a-table', 'missing/cast-flag', /castShadow = true/],
  ['missing-shader-floor', 'missing/unlit-receiver', /reads no shadow/],
  ['setup-switched-on-late', 'setup/compiled-without', /needsUpdate = true/],
  ['stale-switched-off', 'stale/caster', /shadowMap\.enabled = true/],
  ['missing-sun-underground', 'missing/underground', /horizon/],
  ['missing-catcher-too-small', 'missing/catcher-edge', /scale\.x = 1\.6/],
  ['missing-target-left-behind', 'missing/target-left-behind', /light\.target/],
  ['coarse-half-sphere', 'coarse/spot-angle', /angle is 90°/],
  ['acne-no-normals', 'acne/no-normals', /computeVertexNormals\(\)/],
  ['acne-card-from-behind', 'acne/back-face', /shadow\.bias = -0\.00/],
])('%s is put down to %s', async (name, cause, hint) => {
  const { lights, findings } = await judged('webgl', name);
  expect(lights.flatMap(({ faults }) => faults)[0].cause).toBe(cause);
  expect(findings[0].hint).toMatch(hint);
});

test('a small player fails by his own shadow, where the picture would pass', async () => {
  const { budgets } = await judged('webgl', 'detachment-small-player');
  expect(budgets.map(({ metric, verdict }) => [metric, verdict])).toEqual([
    ['truth.visibleErrorRatio', 'pass'],
    ['truth.wrongShadowRatio', 'fail'],
  ]);
});

test('a roof and a wall that let the sun in are both named, with both pictures', async () => {
  const stored = readSample(pathOf('webgl/roof-that-lets-the-sun-in.sample'));
  const { picture, expected, lights } = await examineStored(stored);
  const [{ message }] = judgeLights([lights[0].result], picture.width * picture.height).findings;
  expect([message.includes('roof'), message.includes('wall')]).toEqual([true, true]);
  const brightness = ({ data }) => data.reduce((sum, level) => sum + level, 0);
  expect(brightness(expected)).toBeLessThan(0.9 * brightness(picture));
});

import { describe, expect, test } from 'vitest';
import { AWKWARD } from '../../fixtures/faults/awkward.js';
import { FAULTS } from '../../fixtures/faults/index.js';
import { functionText } from '../../src/tune/module-text.ts';
import { caseOf, failuresOf, fixture, runScenes, sceneCalling } from '../support/cli.ts';
import { tinyScene } from '../support/tiny-project.ts';

const SMALL = ['--size', '320x180', '--frames', '6', '--check', 'truth'];
const NAMES = Object.keys(FAULTS).filter((name) => !/^(shimmer|leak)/.test(name));

const withOptions = (name, source) =>
  `${source}\nexport const rendererOptions = ${JSON.stringify(FAULTS[name].rendererOptions ?? {})};`;

/** The faulty scene with its finding's fix applied, or its authored repair where the cure is no property. */
const repaired = (name, fix) =>
  withOptions(
    name,
    `import { buildFault } from ${JSON.stringify(fixture('faults/index.js'))};
    export default (context) => {
      const built = buildFault(context, ${JSON.stringify(name)}, ${fix !== undefined});
      (${functionText(fix ?? [])})({ ...context, ...built });
      return built;
    };`,
  );

describe('faults under every type of light, at 0.01x to 100x', () => {
  let faulty = null;

  test('each fails with its own kind first, and names light, object, view and picture', async () => {
    faulty = await runScenes(
      Object.fromEntries(
        NAMES.map((name) => [name, withOptions(name, sceneCalling('faults/index.js', 'buildFault', name, true))]),
      ),
      SMALL,
    );
    expect(faulty.code).toBe(1);
    for (const name of NAMES) {
      const {
        findings: [first],
        pictures,
      } = caseOf(faulty.report, name);
      const named = { light: expect.any(String), object: expect.any(String), view: expect.any(String) };
      expect.soft(first, name).toMatchObject({ verdict: 'fail', kind: name.split('-')[0], ...named });
      const roles = pictures.filter(({ group }) => group === first.picture).map(({ role }) => role);
      expect.soft(roles, name).toEqual(['truth-overlay', 'actual', 'expected']);
    }
    expect(failuresOf(caseOf(faulty.report, 'acne-in-a-room')).map(({ kind }) => kind)).toEqual(['acne']);
    expect(failuresOf(caseOf(faulty.report, 'stale-removed-caster'))).toEqual([
      expect.objectContaining({
        rule: 'truth/stale',
        light: 'point light',
        object: 'crate',
        receiver: 'ground',
        view: 'path',
      }),
    ]);
  });

  test('applying its fix makes each finding go, and no other come', async () => {
    const fixOf = (name) => (name === 'missing-for-a-blink' ? undefined : caseOf(faulty.report, name).findings[0].fix);
    const unfixed = ['missing-for-a-blink', 'parity-vertex-node', 'seam-faint-cascade'];
    expect.soft(NAMES.filter((name) => !fixOf(name))).toEqual(unfixed);
    const { code, report } = await runScenes(
      Object.fromEntries(NAMES.map((name) => [name, repaired(name, fixOf(name))])),
      SMALL,
    );
    for (const name of NAMES) expect.soft(failuresOf(caseOf(report, name)), name).toEqual([]);
    expect(code).toBe(0);
  });
});

test('scenes that are awkward but right raise no alarm', async () => {
  const names = Object.keys(AWKWARD);
  const sources = Object.fromEntries(
    names.map((name) => [name, sceneCalling('faults/awkward.js', 'buildAwkward', name)]),
  );
  const { code, report } = await runScenes(sources, ['--size', '320x180', '--frames', '1', '--check', 'truth']);
  const said = { 'authored-intent': ['truth/unchecked'], 'acne-burnt-to-white': ['truth/no-shadow'] };
  for (const name of names)
    expect
      .soft(
        caseOf(report, name).findings.map(({ rule }) => rule),
        name,
      )
      .toEqual(said[name] ?? []);
  expect(code).toBe(0);
  expect(caseOf(report, 'authored-intent').numbers['truth.uncheckedRatio'].value).toBeGreaterThan(0.002);
  expect(caseOf(report, 'cut-outs').numbers['truth.uncheckedRatio'].value).toBe(0);
});

test('the shadows of ledges that are narrower than a pixel are not acne', async () => {
  const sources = { courtyard: `export { default } from ${JSON.stringify(fixture('courtyard.js'))};` };
  const flags = ['--size', '160x90', '--frames', '1', '--check', 'truth', '--topology', 'clipmap'];
  const { code, report } = await runScenes(sources, flags);
  expect([code, failuresOf(report.cases[0])]).toEqual([0, []]);
});

test('too much that cannot be checked is inconclusive, no shadow at all warns, and a waiver excuses only the object that it names', async () => {
  const glass = `import * as THREE from 'three/webgpu';
    import { bench, clay } from ${JSON.stringify(fixture('faults/bench.js'))};
    export default () => {
      const set = bench();
      set.put('roof', new THREE.BoxGeometry(14, 0.1, 14), [-4, 5, -2], clay(0xffffff, { transparent: true, opacity: 0.6 }));
      return set;
    };`;
  const stale = sceneCalling('faults/index.js', 'buildFault', 'stale-removed-caster', true);
  const waivers = [
    { rule: 'truth/stale', objects: ['crate'], scenes: ['waived'], why: 'it is swapped for debris' },
    { rule: 'truth/stale', objects: ['ball'], scenes: ['unwaived'], why: 'another object' },
  ];
  const bare = tinyScene('crate.castShadow = false');
  const { report } = await runScenes({ glass, bare, waived: stale, unwaived: stale }, SMALL, { waivers });
  expect(caseOf(report, 'bare').findings).toContainEqual(
    expect.objectContaining({ rule: 'truth/no-shadow', verdict: 'warn' }),
  );
  expect(caseOf(report, 'glass').verdict).toBe('inconclusive');
  expect(caseOf(report, 'glass').findings.map(({ rule }) => rule)).toContain('truth/unchecked');
  expect(caseOf(report, 'waived').verdict).toBe('pass');
  expect(caseOf(report, 'unwaived').verdict).toBe('fail');
});

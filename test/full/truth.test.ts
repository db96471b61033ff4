import { describe, expect, test } from 'vitest';
import { labelledFor, RENDERERS } from '../../fixtures/labelled.js';
import { functionText } from '../../src/tune/module-text.ts';
import { caseOf, failuresOf, fixture, runScenes, sceneCalling } from '../support/cli.ts';
import { tinyScene } from '../support/tiny-project.ts';

const SMALL = ['--size', '320x180', '--frames', '6', '--check', 'truth'];

describe.each(RENDERERS)('on %s, under every type of light, at 0.01x to 100x', (renderer) => {
  const all = labelledFor(renderer);
  const faults = all.filter(({ kind }) => kind);
  const run = (scenes, flags = SMALL) =>
    runScenes(Object.fromEntries(scenes.map(({ name, source, change }) => [name, source(change)])), [
      ...flags,
      '--renderer',
      renderer,
    ]);
  let faulty = null;

  test('each fault fails with its own kind alone, and names light, object, view and picture', async () => {
    faulty = await run(faults);
    expect(faulty.code).toBe(1);
    for (const { name, kind } of faults) {
      const result = caseOf(faulty.report, name);
      const [first] = failuresOf(result);
      expect.soft([...new Set(failuresOf(result).map((finding) => finding.kind))], name).toEqual([kind]);
      expect.soft(first, name).toMatchObject({ light: expect.any(String), view: expect.any(String) });
      if (name.startsWith('setup-lamp-too-')) continue;
      const roles = result.pictures.filter(({ group }) => group === first?.picture).map(({ role }) => role);
      expect.soft([typeof first?.object, ...roles], name).toEqual(['string', 'truth-overlay', 'actual', 'expected']);
    }
    expect(failuresOf(caseOf(faulty.report, 'stale-removed-caster'))).toMatchObject([
      { rule: 'truth/stale', light: 'point light', object: 'crate', receiver: 'ground', view: 'path' },
    ]);
  });

  test('applying its fix, or its repair where no property cures it, leaves no finding', async () => {
    const cured = faults.map((fault) => {
      if (fault.hasNoFix) return all.find(({ name }) => name === `${fault.name}-repaired`);
      const fix = failuresOf(caseOf(faulty.report, fault.name))[0]?.fix;
      expect.soft(fix, fault.name).toBeDefined();
      return { ...fault, change: `(${functionText(fix ?? [])})({ ...context, ...built });` };
    });
    const { code, report } = await run(cured);
    for (const { name } of cured) expect.soft(failuresOf(caseOf(report, name)), name).toEqual([]);
    expect(code).toBe(0);
  });

  test('scenes that are awkward but right raise no alarm', async () => {
    const sound = all.filter(({ name, kind }) => !kind && !name.endsWith('-repaired'));
    const { code, report } = await run(sound, ['--size', '320x180', '--frames', '1', '--check', 'truth']);
    for (const { name, says = [] } of sound)
      expect
        .soft(
          caseOf(report, name).findings.map(({ rule }) => rule),
          name,
        )
        .toEqual(says);
    expect(code).toBe(0);
    expect(caseOf(report, 'cut-outs').numbers['truth.uncheckedRatio'].value).toBe(0);
  });
});

test('the shadows of ledges that are narrower than a pixel are not acne', async () => {
  const sources = { courtyard: `export { default } from ${JSON.stringify(fixture('courtyard.js'))};` };
  const flags = ['--size', '160x90', '--frames', '1', '--check', 'truth', '--topology', 'clipmap'];
  const { code, report } = await runScenes(sources, flags);
  expect([code, failuresOf(report.cases[0])]).toEqual([0, []]);
});

test('a fork of three that does not tell its revision is judged', async () => {
  const fork = `import { bench } from ${JSON.stringify(fixture('faults/bench.js'))};
    export default () => (delete globalThis.__THREE__, bench());`;
  const flags = ['--size', '160x90', '--frames', '1', '--check', 'truth', '--renderer', 'webgl'];
  const { code, report } = await runScenes({ fork }, flags);
  expect([code, report.cases[0].environment.three]).toEqual([0, '?']);
});

test('a glass roof is judged, an unlit scene is inconclusive, no shadow at all warns, and a waiver excuses only the object that it names', async () => {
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
  const bare = tinyScene('crate.position.y = -9');
  const unlit = tinyScene('scene.traverse((object) => object.castShadow && object.isLight && (object.intensity = 0))');
  const { report } = await runScenes({ glass, bare, unlit, waived: stale, unwaived: stale }, SMALL, { waivers });
  expect(caseOf(report, 'bare').findings).toContainEqual(
    expect.objectContaining({ rule: 'truth/no-shadow', verdict: 'warn' }),
  );
  expect(caseOf(report, 'glass').numbers['truth.uncheckedRatio'].value).toBe(0);
  expect(caseOf(report, 'unlit').verdict).toBe('inconclusive');
  expect(caseOf(report, 'unlit').findings.map(({ rule }) => rule)).toContain('truth/unchecked');
  expect(caseOf(report, 'waived').verdict).toBe('pass');
  expect(caseOf(report, 'unwaived').verdict).toBe('fail');
});

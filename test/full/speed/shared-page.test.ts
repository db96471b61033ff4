import { expect, test } from 'vitest';
import { caseOf, runScenes } from '../../support/cli.ts';
import { rulesOf, tinyScene } from '../../support/tiny-project.ts';

const TOGETHER = ['resources', 'lifecycle', 'rules'];

/** It leaks, and changes its shadow camera too late. */
const TROUBLED = `return { scene, camera, update({ frame }) {
    if (frame === 3) sun.shadow.camera.left = -3;
    renderer.initTexture(Object.assign(new THREE.DataTexture(new Uint8Array(4096), 32, 32), { needsUpdate: true }));
  } }`;

test('the checks that share a page find together just what each finds alone', async () => {
  const views = { side: { position: [7, 3, 0], target: [0, 0, 0] } };
  const scenes = Object.fromEntries(
    [TOGETHER, ...TOGETHER.map((check) => [check])].map((checks) => [
      checks.join('-'),
      { source: './troubled.js', checks, views },
    ]),
  );
  const { report } = await runScenes({ troubled: tinyScene(TROUBLED) }, ['--size', '64x36', '--frames', '8'], {
    scenes,
  });
  const [together, ...alone] = Object.keys(scenes).map((name) => caseOf(report, name));
  const factsOf = (...cases) => ({
    numbers: Object.fromEntries(
      cases.flatMap(({ numbers }) => Object.entries(numbers).filter(([, { unit }]) => unit !== 'ms')),
    ),
    messages: cases.flatMap(({ findings }) => findings.map(({ message }) => message)).sort(),
  });

  expect(rulesOf(together).map((rule) => rule.split('/')[0])).toEqual(expect.arrayContaining(['lifecycle', 'rules']));
  expect(factsOf(together)).toEqual(factsOf(...alone));
});

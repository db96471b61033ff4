import { expect, test } from 'vitest';
import { caseOf, runScenes } from '../../support/cli.ts';
import { rulesOf, tinyScene } from '../../support/tiny-project.ts';

const inFrame = (frame, code) =>
  tinyScene(`const { device } = renderer.backend;
    return { scene, camera, update({ frame }) { crate.visible = frame % 3 !== 1; if (frame === ${frame}) { ${code} } } }`);

test('a software trace rasterises a sample, unless a budget or the scene reads the rest, and checks no less', async () => {
  const sources = {
    sampled: inFrame(0, ''),
    budgeted: inFrame(0, ''),
    reading: inFrame(6, 'device.createBuffer({ size: 4, usage: GPUBufferUsage.MAP_READ }).mapAsync(GPUMapMode.READ)'),
    // Only a frame that is left out draws with the destroyed buffer.
    invalid: tinyScene(`const twin = crate.clone();
      twin.geometry = crate.geometry.clone();
      scene.add(twin);
      return { scene, camera, update({ frame }) {
        twin.visible = frame === 0 || frame === 3;
        if (frame === 3) renderer.backend.get(twin.geometry.attributes.position).buffer.destroy();
      } }`),
  };
  const scenes = Object.fromEntries(
    Object.keys(sources).map((name) => [name, { source: `./${name}.js`, checks: ['trace'] }]),
  );
  const budgets = [{ label: 'Gated', metric: 'frame.gpu.max', max: '60 s', scenes: ['budgeted'] }];
  const { report } = await runScenes(sources, ['--size', '32x18', '--frames', '15'], { scenes, budgets });
  const [sampled, budgeted, reading] = ['sampled', 'budgeted', 'reading'].map((name) => caseOf(report, name).numbers);

  expect([sampled, budgeted, reading].map((numbers) => numbers['frame.gpu.p50'].samples)).toEqual([5, 15, 15]);
  expect(sampled['frame.cpu.p50'].samples).toBe(15);
  expect(sampled['frame.gpu.max'].interval).toEqual([expect.any(Number), null]);
  const counts = (numbers) =>
    Object.entries(numbers).flatMap(([id, { unit, value }]) =>
      unit === 'ms' || /spike/.test(id) ? [] : [[id, value]],
    );
  expect(counts(sampled)).toEqual(counts(budgeted));
  expect(rulesOf(caseOf(report, 'invalid'))).toContain('capture/validation');
});

test('fragments count the same whether a caster grows in the update or in a render hook', async () => {
  // A pebble that goes makes the frames draw unlike, so that the whole path is sampled.
  const growing = (size, hook = '') =>
    tinyScene(`const pebble = new THREE.Mesh(new THREE.BoxGeometry(0.1, 0.1, 0.1), paint);
    pebble.castShadow = true;
    scene.add(pebble);
    const rendered = new Set([0]);
    let now = 0;
    ${hook};
    return { scene, camera, update({ frame }) {
      now = frame;
      pebble.visible = frame < 12;
      crate.scale.setScalar(0.2 + (${size}) / 30);
    } }`);
  const sources = {
    update: growing('frame'),
    hook: growing(
      '[...rendered].filter((each) => each < frame).length',
      'floor.onAfterRender = () => rendered.add(now)',
    ),
  };
  const { report } = await runScenes(sources, ['--size', '32x18', '--frames', '24', '--check', 'trace']);
  const [inUpdate, inHook] = report.cases.map(({ numbers }) =>
    Object.entries(numbers).flatMap(([id, { value }]) => (/fragments|filterOps/i.test(id) ? [[id, value]] : [])),
  );
  expect(inUpdate.filter(([, value]) => value > 0).length).toBeGreaterThan(1);
  expect(inHook).toEqual(inUpdate);
});

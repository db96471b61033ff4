import { expect, test } from 'vitest';
import { caseOf, runScenes } from '../support/cli.ts';
import { rulesOf, tinyScene } from '../support/tiny-project.ts';

/** A fence that turns, and whose slats and gaps change places in every frame. `side` is 0 or 1. */
const fence = (setup, change) =>
  tinyScene(`scene.remove(crate);
    const { texture, uniform, uv } = THREE.TSL;
    const slats = (side) => Uint8Array.from({ length: 64 }, (_, at) => (((at >> 2) + side) % 2) * 255);
    const mask = (side) => Object.assign(new THREE.DataTexture(slats(side), 4, 4), { needsUpdate: true });
    const material = new THREE.MeshLambertNodeMaterial({ side: THREE.DoubleSide });
    const panel = new THREE.Mesh(new THREE.PlaneGeometry(4, 4).rotateX(-Math.PI / 2).translate(0, 1.5, 0), material);
    panel.castShadow = true;
    scene.add(panel);
    ${setup};
    return { scene, camera, update({ frame }) { const side = frame % 2; panel.rotation.y = frame / 20; ${change} } }`);

const BY_TEXTURE = 'const read = texture(mask(0)); material.maskNode = read.r.greaterThan(0.5)';

test('a cut-out is traced as it was in the sampled frame, whatever later frames do to it', async () => {
  const sources = {
    uniform: fence(
      'const shift = uniform(0); material.maskNode = uv().x.mul(2).add(shift).fract().greaterThan(0.5)',
      'shift.value = side / 2',
    ),
    rewritten: fence(BY_TEXTURE, 'read.value.image.data = slats(side); read.value.needsUpdate = true'),
    replaced: fence(BY_TEXTURE, 'const old = read.value; read.value = mask(side); old.dispose()'),
    compressed: fence(
      `const block = (side) => [{ width: 4, height: 4, data: Uint8Array.of(255, 255, 0, 0, ...Array(4).fill(0x11 << (2 * side))) }];
      const packed = new THREE.CompressedTexture(block(0), 4, 4, THREE.RGBA_S3TC_DXT1_Format);
      packed.minFilter = packed.magFilter = THREE.NearestFilter;
      material.maskNode = texture(packed).r.greaterThan(0.5)`,
      'packed.mipmaps = block(side); packed.needsUpdate = true',
    ),
    stored: fence(
      `const shifts = THREE.TSL.instancedArray(1, 'float');
      const flip = THREE.TSL.Fn(() => { shifts.element(0).addAssign(0.37); })().compute(1);
      material.maskNode = uv().x.mul(2).add(shifts.element(0)).fract().greaterThan(0.5)`,
      'renderer.compute(flip)',
    ),
  };
  const { report } = await runScenes(sources, ['--size', '160x90', '--frames', '12', '--check', 'truth']);
  for (const name of Object.keys(sources)) {
    const judged = caseOf(report, name);
    expect.soft(rulesOf(judged), name).toEqual([]);
    expect.soft(judged.numbers['truth.errorRatio'].value, name).toBeLessThan(0.01);
    expect.soft(judged.numbers['truth.uncheckedRatio'].value, name).toBe(0);
  }
});

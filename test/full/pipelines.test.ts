import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { PNG } from 'pngjs';
import { expect, test } from 'vitest';
import { PIPELINES } from '../../fixtures/faults/pipelines.js';
import { outcomeOf } from '../support/apps.ts';
import { caseOf, fixture, runScenes, sceneCalling } from '../support/cli.ts';

const small = (checks) => ['--size', '256x144', '--frames', '1', '--check', checks];

const onBench = (code, requiredLimits) => `import * as THREE from 'three/webgpu';
  import { float, textureLoad, ivec2 } from 'three/tsl';
  import { bench, holeTexture, makeLight } from ${JSON.stringify(fixture('faults/bench.js'))};
  export const rendererOptions = ${JSON.stringify({ requiredLimits })};
  export default () => {
    const set = bench();
    ${code};
    return set;
  };`;

test('shadows are judged through second passes, portals, split screens and a full set of uniform buffers', async () => {
  const names = Object.keys(PIPELINES);
  const scene = (name, detached) => sceneCalling('faults/pipelines.js', 'buildPipeline', name, detached);
  const sources = names.flatMap((name) => [
    [name, scene(name, false)],
    [`${name}-detached`, scene(name, true)],
  ]);
  const { report, folder } = await runScenes(Object.fromEntries(sources), small('truth'));
  for (const name of names) {
    expect.soft(outcomeOf(report, name), name).toBe('pass');
    expect.soft(outcomeOf(report, `${name}-detached`), name).toContain('detachment');
  }
  expect(caseOf(report, 'array-camera').pictures.some(({ file }) => file.startsWith('camera-2.'))).toBe(true);
  const portal = readFileSync(join(folder, 'reports', caseOf(report, 'portal').folder, 'default.picture.png'));
  expect(new Set(PNG.sync.read(portal).data).size).toBeGreaterThan(20);
});

test('a limit is named only where it is exceeded, and then as the one cause', async () => {
  const plenty = { maxSampledTexturesPerShaderStage: 999 };
  const textures = `set.paint.roughnessNode = Array.from({ length: 60 }, () => textureLoad(holeTexture(), ivec2(0)).r)
    .reduce((sum, term) => sum.add(term), float(0))`;
  const { report } = await runScenes(
    {
      asks: onBench('', plenty),
      needs: onBench(textures, plenty),
      lamps: onBench("for (let lamp = 0; lamp < 18; lamp++) set.scene.add(makeLight('spot', 1))"),
    },
    small('truth'),
  );
  expect(caseOf(report, 'asks')).toMatchObject({ verdict: 'pass', findings: [] });
  expect(caseOf(report, 'needs').findings).toMatchObject([
    { verdict: 'inconclusive', message: expect.stringContaining('maxSampledTexturesPerShaderStage of 999') },
  ]);
  expect(caseOf(report, 'lamps').findings).toMatchObject([
    { verdict: 'fail', kind: 'budget', message: expect.stringMatching(/^Too many shadow-casting lights/) },
  ]);
});

test('a material that WebGPURenderer cannot draw fails the scene', async () => {
  const { report } = await runScenes(
    { slab: onBench('set.ball.material = new THREE.MeshDepthMaterial()') },
    small('rules'),
  );
  expect(caseOf(report, 'slab').findings).toMatchObject([
    { verdict: 'fail', message: expect.stringContaining('"MeshDepthMaterial" is not compatible') },
  ]);
});

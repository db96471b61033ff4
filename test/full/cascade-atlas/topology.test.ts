import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { caseOf, failuresOf, fixture, project, shadowcheck } from '../../support/cli.ts';

const authored = (value) => ({ label: 'Authored', value });
const valuesOf = ({ numbers }) => Object.fromEntries(Object.entries(numbers).map(([id, { value }]) => [id, value]));

/** No sun: a lamp and a spot light over a block that moves. */
const LAMPS = `
import * as THREE from 'three/webgpu';
export default function () {
  const material = new THREE.MeshLambertNodeMaterial();
  const floor = new THREE.Mesh(new THREE.PlaneGeometry(12, 12).rotateX(-Math.PI / 2), material);
  const block = new THREE.Mesh(new THREE.BoxGeometry().translate(0, 0.5, 0), material);
  const [lamp, spot] = [new THREE.PointLight(0xffffff, 9), new THREE.SpotLight(0xffffff, 30)];
  lamp.position.set(2, 2, 0);
  spot.position.set(-2, 4, -2);
  floor.receiveShadow = block.receiveShadow = block.castShadow = lamp.castShadow = spot.castShadow = true;
  const camera = new THREE.PerspectiveCamera(45, 16 / 9, 0.1, 50);
  camera.position.set(0, 4, 6);
  camera.lookAt(0, 0, 0);
  const scene = new THREE.Scene().add(floor, block, lamp, spot);
  return { scene, camera, update: ({ frame }) => block.position.setZ(0.1 * frame) };
}`;

test('the topology passes the lighting lab, and gives lamps their companions under the same cache check', async () => {
  const scene = (source, topology, checks) => ({ source, topologies: [topology], checks });
  const folder = project({
    'lamps.js': LAMPS,
    'shadowcheck.config.json': {
      profile: 'compatibility',
      topologies: { thrifty: { kind: 'cascade-atlas', options: { passBudget: authored(1) } } },
      scenes: {
        lab: scene(fixture('lighting-lab.js'), 'cascade-atlas', ['truth', 'shimmer', 'cache', 'trace', 'resources']),
        lamps: scene('./lamps.js', 'cascade-atlas', ['truth', 'cache', 'lifecycle']),
        deferred: scene('./lamps.js', 'thrifty', ['cache']),
      },
    },
  });
  const { report, output } = await shadowcheck(folder, ['run', '--size', '192x108', '--frames', '6']);
  for (const name of ['lab', 'lamps']) expect(caseOf(report, name).verdict, output).toBe('pass');

  const lab = caseOf(report, 'lab');
  expect(valuesOf(lab)).toMatchObject({
    'truth.acneRatio': 0,
    'truth.detachmentRatio': 0,
    'shimmer.ratio': 0,
    'shadow.depthBytes': 2048 * 2048 * 4,
    'contact.bytes': 192 * 108 * 5,
    'contact.passes.max': 1,
  });
  expect(lab.numbers['topology.slopeBias']).toMatchObject({ label: 'Authored', value: 0.01, unit: 'm' });
  expect(lab.numbers['topology.cascade3.footprintBias'].label).toBe('Derived');
  expect(valuesOf(caseOf(report, 'lamps'))['cache.commits.mean']).toBeGreaterThan(1);

  // A map that waits for the budget is debt, which the check measures, and no fault of the log.
  const deferred = caseOf(report, 'deferred');
  expect(valuesOf(deferred)['cache.age.max']).toBe(1);
  expect(failuresOf(deferred).filter(({ rule }) => /stale|commit|publish/.test(rule))).toEqual([]);
});

test('the cascade tint is a picture of the report', async () => {
  const topologies = { small: { kind: 'cascade-atlas', mapSize: authored(128) } };
  const scenes = { lab: { source: fixture('lighting-lab.js'), topologies: ['small'], checks: ['golden'] } };
  const folder = project({ 'shadowcheck.config.json': { topologies, scenes } });
  const { report } = await shadowcheck(folder, ['run', '--size', '128x72']);
  const lab = caseOf(report, 'lab');
  const tints = lab.pictures.filter(({ role }) => role === 'cascade-tint');
  expect(tints.map(({ file }) => existsSync(join(folder, 'reports', lab.folder, file)))).toEqual([true, true]);
});

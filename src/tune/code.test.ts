import { DirectionalLight, Group, PointLight, Scene, Vector3 } from 'three';
import { expect, test } from 'vitest';
import { assign, SNAPPED } from '../model/result/change.ts';
import { tuningSchema } from '../model/result/tuning.ts';
import { functionText } from './module-text.ts';
import { pasteText } from './paste-text.ts';

const changes = (values, fields) =>
  Object.entries(values).map(([property, to]) => ({
    target: 'sun',
    subject: 'light',
    path: [0],
    property,
    from: 0,
    to,
    why: 'why',
    ...fields,
  }));
const apply = (all, scene) => new Function(`return ${functionText(all)}`)()({ renderer: {}, scene });
const sunNamed = (name) => Object.assign(new DirectionalLight(), { name, castShadow: true });

test.each(['sun', ''])('the module sets a light named "%s" that arrives late, elsewhere, or again', (name) => {
  const scene = new Scene().add(new Group());
  apply(changes({ 'shadow.normalBias': 0.02 }, { target: name || 'DirectionalLight' }), scene);
  for (const sun of [sunNamed(name), sunNamed(name)]) {
    scene.onBeforeRender();
    scene.add(sun).onBeforeRender();
    expect(sun.shadow.normalBias).toBe(0.02);
    scene.remove(sun);
  }
});

test("the module waits while another object is in an unnamed light's place", () => {
  const scene = new Scene().add(new Group());
  apply(changes({ 'shadow.bias': -1 }, { target: 'PointLight #2' }), scene);
  scene.clear().add(new PointLight()).onBeforeRender();
  expect(scene.children[0].shadow.bias).toBe(-1);
});

test("the module needs nothing that an old three's scene lacks", () => {
  const sun = sunNamed('');
  const scene = { children: [new Group().add(sun)], getObjectByName() {} };
  apply(changes({ 'shadow.bias': -1 }, { target: 'DirectionalLight' }), scene);
  scene.onBeforeRender();
  expect(sun.shadow.bias).toBe(-1);
});

test('a snapped map keeps each point at one place in its texel, wherever the sun goes', () => {
  const sun = sunNamed('sun');
  const scene = new Scene().add(sun, sun.target);
  apply(changes({ 'shadow.updateMatrices': SNAPPED }), scene);
  const phases = [0, 0.013, -7.777].map((step) => {
    sun.target.position.set(step, 0, 2 * step);
    sun.position.set(3, 8, 2).add(sun.target.position);
    scene.updateMatrixWorld();
    sun.shadow.updateMatrices(sun);
    const { x, y } = new Vector3(1, 0, 1).applyMatrix4(sun.shadow.matrix).multiplyScalar(512);
    return [x, y].map((texels) => (texels - Math.floor(texels)).toFixed(5)).join();
  });
  expect(new Set(phases).size).toBe(1);
});

test("the CSM addon's cascades each get a normal bias for their own width", () => {
  const scene = new Scene().add(sunNamed('sun'), sunNamed(''));
  scene.children[1].shadow.camera.right *= 4;
  apply(changes({ 'shadow.normalBias': 0.5 }, { cascades: true }), scene);
  expect(scene.children.map(({ shadow }) => shadow.normalBias)).toEqual([0.5, 2]);
});

test('a trial makes a change as its code would, and takes it back', () => {
  const sun = sunNamed('sun');
  const undo = assign(sun, changes({ 'shadow.camera.left': -9 })[0]);
  expect([sun.shadow.camera.left, undo(), sun.shadow.camera.left]).toEqual([-9, undefined, -5]);
});

test.each([
  ['three', ['light.shadow.normalBias = 0.02;', 'light.shadow.camera.far = 9;', 'updateProjectionMatrix();']],
  ['fiber', ['shadow-normalBias={0.02}', 'shadow-camera-far={9}', 'shadow-mapSize={[256, 256]}']],
  [
    'aframe',
    ['light="shadowCameraFar: 9; shadowMapWidth: 256; shadowMapHeight: 256"', 'light.shadow.normalBias = 0.02;'],
  ],
])('changes are written for %s, beside their place in the source', (framework, lines) => {
  const values = {
    'shadow.normalBias': 0.02,
    'shadow.camera.far': 9,
    'shadow.mapSize.width': 256,
    'shadow.mapSize.height': 256,
  };
  const origins = [{ name: 'sun', origin: 'in <Sun>, made at src/Sun.tsx:19' }];
  const text = pasteText(changes(values), { frameworks: { 0: framework }, origins });
  for (const line of [...lines, 'in <Sun>, made at src/Sun.tsx:19']) expect(text).toContain(line);
});

test('a tuning of the first release opens, with its topologies as choices', () => {
  const topologies = [{ topology: 'csm', verdict: 'pass', numbers: {}, code: 'new CSM' }];
  const stored = {
    scene: 'a',
    case: 'a',
    verdict: 'fail',
    summary: '',
    module: '',
    changes: [],
    code: '',
    before: {},
    after: {},
  };
  expect(tuningSchema.parse({ ...stored, remaining: [], topologies, trials: 3 }).choices).toEqual([
    { name: 'csm', verdict: 'pass', numbers: {}, code: 'new CSM' },
  ]);
});

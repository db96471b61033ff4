import { DirectionalLight, ObjectLoader, PointLight, Scene, SpotLight } from 'three/webgpu';
import { expect, test } from 'vitest';
import { largestBias } from './bias.ts';
import { CachedPointShadowNode, CachedSpotShadowNode, CascadeAtlasShadowNode, restoreShadowNodes } from './nodes.ts';

const sunWith = (options) => new CascadeAtlasShadowNode(new DirectionalLight(), { distance: 50, ...options });

test('the defaults are those of the specification', () => {
  const node = sunWith();
  expect(node.settings).toMatchObject({
    cascades: 4,
    depthBias: 0.002,
    slopeBias: 0.01,
    normalBias: 0.004,
    contactDistance: 0.12,
  });
  expect(node.light.shadow.mapSize.toArray()).toEqual([1024, 1024]);
  expect(node.view).toEqual({ tint: false, contact: true });
});

test('bias is as authored, but for coarse texels and, unless a bias is given, very fine ones', () => {
  const { settings } = sunWith();
  expect(largestBias(settings, 0.02, 0)).toEqual({ depthBiasMetres: 0.012, normalBiasMetres: 0.004 });
  expect(largestBias(settings, 1, 0)).toEqual({ depthBiasMetres: 0.5, normalBiasMetres: 0.004 });
  expect(largestBias(settings, 1e-4, 0)).toEqual({ depthBiasMetres: 1e-4, normalBiasMetres: 5e-5 });
  expect(largestBias(sunWith({ slopeBias: 0.01 }).settings, 1e-4, 0).depthBiasMetres).toBe(0.012);
});

test('settings are saved with the light and come back; view state is not', () => {
  const [sun, spot, point] = [new DirectionalLight(), new SpotLight(), new PointLight()];
  const nodes = [
    new CascadeAtlasShadowNode(sun, { distance: 80, mapSize: 512, radius: 3, onRecord: () => {} }),
    new CachedSpotShadowNode(spot, { maxBiasTexels: null }),
    new CachedPointShadowNode(point),
  ];
  nodes[0].configure({ slopeBias: 0.02 });
  const scene = new Scene().add(sun, spot, point, new PointLight());
  const saved = JSON.stringify(scene);
  Object.assign(nodes[0].view, { tint: true, contact: false });
  expect(JSON.stringify(scene)).toBe(saved);

  for (const copy of [new ObjectLoader().parse(JSON.parse(saved)), scene.clone()]) {
    const restored = restoreShadowNodes(copy);
    const summary = ({ type, settings, light }) => [type, settings, light.shadow.mapSize.width, light.shadow.radius];
    expect(restored.map(summary)).toEqual(nodes.map(summary));
    expect(restored[0].view).toEqual({ tint: false, contact: true });
    expect(copy.children[0].shadow.shadowNode).toBe(restored[0]);
    expect(restoreShadowNodes(copy)).toEqual([]);
  }
});

test('dispose gives the light back as it was', () => {
  const sun = new DirectionalLight();
  const before = JSON.stringify(sun);
  sun.shadow.shadowNode = new CascadeAtlasShadowNode(sun, { distance: 50, radius: 4 });
  sun.shadow.shadowNode.dispose();
  expect(JSON.stringify(sun)).toBe(before);
  expect(sun.shadow.shadowNode).toBeUndefined();
});

test.each([
  [{ distance: undefined }, 'distance must be a positive number of metres, not undefined'],
  [{ distance: '50' }, 'distance must be a positive number'],
  [{ cascades: 5 }, 'cascades must be 1, 2, 3 or 4, not 5'],
  [{ depthBias: -0.001 }, 'depthBias must be 0 or more metres'],
  [{ passBudget: null }, 'passBudget must be a whole number'],
  [{ mapSize: 10 }, 'mapSize must be a whole number from 64'],
  [{ radius: Number.NaN }, 'radius must be 0 or more'],
  [{ distanse: 3 }, 'unknown option "distanse"'],
])('%o is refused', (options, message) => {
  expect(() => sunWith(options)).toThrow(`CascadeAtlasShadowNode: ${message}`);
});

test('the wrong light is refused, and a refused change changes nothing', () => {
  expect(() => new CachedSpotShadowNode(new PointLight())).toThrow('must be a SpotLight, not PointLight');
  const node = sunWith();
  expect(() => node.configure({ distance: 70, blend: 2 })).toThrow('blend must be from 0 to 0.5');
  expect([node.settings.distance, node.light.userData.cascadeAtlasShadow]).toEqual([50, { distance: 50 }]);
});

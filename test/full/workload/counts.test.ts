import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { PNG } from 'pngjs';
import { describe, expect, it } from 'vitest';
import { fixture, REVISIONS, sceneCalling } from '../../support/cli.ts';
import { measure, valuesOf } from './measure.ts';

const plates = (options = {}) => sceneCalling('workload/plates.js', 'buildPlates', options);

const ownNode = (options) => sceneCalling('workload/own-node.js', 'buildOwnNode', options);

/** The plates, with `change` as the body of a function of `built` and `sun` that returns further hooks. */
const changedPlates = (change, imports = '') => `${imports}
import { buildPlates } from ${JSON.stringify(fixture('workload/plates.js'))};
export default (context) => {
  const built = buildPlates(context);
  return { ...built, ...((built, sun) => { ${change} })(built, built.scene.getObjectByName('sun')) };
};`;

const TEXELS = 64 * 64;
const TEXELS_PER_SQUARE_METRE = 64;
const PIXELS = 32 * 18;
// Two stacked plates, three instances, the cut-out, and five indirect instances, at two triangles each.
const DRAWS = 5;
const TRIANGLES = 2 * (2 + 3 + 1 + 5);

describe.each(REVISIONS)('the plates on r%s', (revision) => {
  const colourBytes = revision < '188' ? 4 : 0;

  it('counts one map as worked out by hand', async () => {
    const { values, trace, resources, directory } = await measure(plates(), { revision });
    expect(values).toMatchObject({
      'shadow.calls.mean': 1,
      'shadow.views.mean': 1,
      'shadow.passes.mean': 1,
      'shadow.clears.mean': 1,
      'shadow.blurPasses.max': 0,
      'shadow.draws.mean': DRAWS,
      'shadow.draws.max': DRAWS,
      'shadow.indirectDraws.mean': 1,
      'shadow.instancedDraws.mean': 2,
      'shadow.alphaDraws.mean': 1,
      'shadow.alphaTriangles.mean': 2,
      'shadow.triangles.mean': TRIANGLES,
      'shadow.vertices.mean': 3 * TRIANGLES,
      'shadow.coveredSamples': (4 + 3 + 4 + 1) * TEXELS_PER_SQUARE_METRE,
      'shadow.fragments': (8 + 3 + 4 + 5) * TEXELS_PER_SQUARE_METRE,
      'shadow.overdraw': 20 / 12,
      'shadow.alphaFragments': 4 * TEXELS_PER_SQUARE_METRE,
      'shadow.discardedFragments': 2 * TEXELS_PER_SQUARE_METRE,
      'shadow.receiverPixels': PIXELS,
      'shadow.filterOps': 5 * PIXELS,
      'shadow.bytes': TEXELS * (4 + colourBytes),
      'shadow.nominalBytes': TEXELS * (4 + colourBytes),
      'shadow.depthBytes': TEXELS * 4,
      'contact.passes.max': 0,
      'contact.bytes': 0,
      'bind.depthTextures': 1,
      'bind.textureSize': 64,
      // The wall, and the quad that tone-maps it on to the canvas.
      'frame.draws.mean': DRAWS + 2,
    });
    expect(valuesOf(trace.details.maps[0].numbers)).toEqual({
      texelWidth: expect.closeTo(8 / 64, 9),
      filterSupport: expect.closeTo((1 + Math.SQRT2) / 8, 9),
      depthBias: expect.closeTo(0.001 * 20, 9),
      normalBias: 0.02,
    });

    const { series } = trace.details;
    for (const frame of [0, 1]) {
      const ms = (name) => series[name].values[frame];
      for (const name of ['shadow.gpu', 'shadow.cpu.encode', 'frame.presented']) expect(ms(name)).toBeGreaterThan(0);
      expect(ms('shadow.gpu')).toBeLessThan(ms('frame.gpu'));
      expect(ms('receiver.gpu')).toBeGreaterThan(0);
      expect(ms('receiver.gpu')).toBeLessThan(ms('frame.gpu'));
      expect(ms('shadow.cpu')).toBeLessThan(ms('frame.cpu'));
    }

    const preview = PNG.sync.read(readFileSync(join(directory, resources.pictures[0].file)));
    const drawnTexels = preview.data.filter((value, at) => at % 4 === 0 && value < 255).length;
    expect(drawnTexels).toBe((4 + 3 + 2 + 1) * TEXELS_PER_SQUARE_METRE);
  });

  it("keeps Tile's one call apart from its four views and passes", async () => {
    const { values, trace } = await measure(plates({ node: 'tile' }), { revision });
    expect(values).toMatchObject({
      'shadow.calls.mean': 1,
      'shadow.views.mean': 4,
      'shadow.passes.mean': 4,
      'shadow.bundles.mean': 4,
      'shadow.draws.mean': 4 * DRAWS,
      'shadow.triangles.mean': 4 * TRIANGLES,
      'shadow.coveredSamples': 12 * 4 * TEXELS_PER_SQUARE_METRE,
      'shadow.bytes': 4 * TEXELS * (revision < '187' ? 5 : 4),
      'bind.depthTextures': 1,
      'bind.arrayLayers': 4,
    });
    // Each tile holds one kind of plate: 1, 3, 4 and 4 square metres.
    const covered = trace.details.views.map(
      ({ numbers }) => numbers.coveredSamples.value / (4 * TEXELS_PER_SQUARE_METRE),
    );
    expect(covered.sort()).toEqual([1, 3, 4, 4]);
  });

  it("counts VSM's blur passes, targets and receiver draws", async () => {
    const { values } = await measure(plates({ vsm: true }), { revision });
    expect(values).toMatchObject({
      'shadow.views.mean': 1,
      'shadow.passes.mean': 3,
      'shadow.blurPasses.mean': 2,
      'shadow.draws.mean': DRAWS + 1 + 2,
      'shadow.filterOps': PIXELS,
      'shadow.bytes': TEXELS * (4 + colourBytes + 2 * 4),
    });
  });

  it("counts a map that the user's own node draws ahead of the frame", async () => {
    const { values, trace } = await measure(ownNode({ samples: 4 }), { revision });
    expect(values).toMatchObject({
      'shadow.draws.max': DRAWS + 1,
      'shadow.filterOps': 4 * PIXELS,
      // Four samples of colour and of depth, and the colour that they are resolved into.
      'shadow.bytes': TEXELS * (4 * (8 + 4) + 8),
    });
    const { texelWidth, ...settings } = valuesOf(trace.details.maps[0].numbers);
    expect([texelWidth, ...Object.values(settings)]).toEqual([expect.closeTo(8 / 64, 9), null, null, null]);
  });

  it("takes no target for a map because the normal that the user's own node offsets along reads it", async () => {
    const { values } = await measure(ownNode({ rippled: true }), { revision });
    expect(values).toMatchObject({
      'shadow.draws.max': DRAWS + 1,
      'shadow.filterOps': 4 * PIXELS,
      'shadow.bytes': TEXELS * (8 + 4),
    });
  });

  it('counts a call, a view and a texture for each cascade', async () => {
    const { values } = await measure(plates({ node: 'csm' }), { revision });
    expect(values).toMatchObject({
      'shadow.calls.mean': 3,
      'shadow.views.mean': 3,
      'shadow.draws.mean': 3 * 2,
      'shadow.bytes': 3 * TEXELS * (4 + colourBytes),
      'bind.depthTextures': 3,
    });
  });
});

it("gives a point light's six faces, with their texels at the casters' distance", async () => {
  const { values, trace, resources } = await measure(plates({ bulb: true }));
  expect(values).toMatchObject({
    'shadow.views.mean': 6,
    'shadow.draws.mean': 6 * 2,
    'shadow.depthBytes': 6 * TEXELS * 4,
  });
  expect(resources.pictures).toHaveLength(6);
  const widths = trace.details.maps.map(({ numbers }) => numbers.texelWidth.value);
  expect(widths).toEqual(Array(6).fill(expect.closeTo((2 * Math.hypot(2, 2, 7)) / 64, 9)));
});

it('finds the peak of a target that exists for one frame of the path', async () => {
  const scene = changedPlates(
    'return { update: ({ frame }) => sun.shadow.mapSize.setScalar(frame === 3 ? 128 : 64) };',
  );
  const { values } = await measure(scene, { revision: '188', checks: ['resources'], frames: 6 });
  expect(values).toMatchObject({ 'shadow.bytes': 128 * 128 * 4, 'shadow.targets': 1, 'bind.textureSize': 128 });
});

it("reports the contact march's depth apart from the maps", async () => {
  const scene = changedPlates(
    `sun.shadow.shadowNode = new CascadeAtlasShadowNode(sun, { distance: 20, mapSize: 64 });
    built.camera.far = 20;
    built.camera.updateProjectionMatrix();
    return { moveCamera: ({ frame }) => built.camera.position.set(0.01 + 1e-4 * frame, 0.01, 8) };`,
    "import { CascadeAtlasShadowNode } from 'shadowcheck/shadows';",
  );
  const { values, trace } = await measure(scene, {
    revision: '188',
    frames: 2,
    target: { width: 320, height: 180, dpr: 1, refreshHz: 60 },
  });
  expect(values).toMatchObject({
    'contact.passes.max': 1,
    'contact.bytes': 320 * 180 * 4,
    'shadow.bytes': 4 * TEXELS * 4,
  });
  // Two of the plates are alike, and are merged.
  expect(values['contact.draws.max']).toBe(DRAWS - 1);
  // The picture is the plates, the wall and the output quad.
  expect(values['frame.draws.mean'] - values['shadow.draws.mean'] - values['contact.draws.mean']).toBeCloseTo(
    DRAWS + 2,
  );
  expect(trace.details.series).toHaveProperty(['contact.gpu']);
});

it('finds a map that was drawn before the first frame, and never again', async () => {
  const { values } = await measure(ownNode({ once: true }));
  expect(values).toMatchObject({ 'shadow.draws.max': 0, 'shadow.bytes': TEXELS * 12, 'shadow.filterOps': 4 * PIXELS });
});

it('takes fragments from the frames of the path that draw', async () => {
  const scene = changedPlates(`sun.shadow.autoUpdate = false;
    return { update: ({ frame }) => { sun.shadow.needsUpdate = frame === 0 || frame === 3; } };`);
  const { values } = await measure(scene, { checks: ['trace'], frames: 10 });
  expect(values['shadow.fragments']).toBeCloseTo((2 / 10) * 20 * TEXELS_PER_SQUARE_METRE);
});

it("counts the receivers of both halves of a split screen, and no read of the view's own depth", async () => {
  const scene = changedPlates(
    `Object.assign(built.scene.children[0].material, { transparent: true, opacityNode: viewportLinearDepth.add(1) });
    const cameras = [built.camera, built.camera.clone()];
    return { render() {
      for (const [half, camera] of cameras.entries()) {
        context.renderer.setViewport(16 * half, 0, 16, 18);
        context.renderer.render(built.scene, camera);
      }
    } };`,
    "import { viewportLinearDepth } from 'three/tsl';",
  );
  const { values } = await measure(scene, { checks: ['trace'] });
  expect(values).toMatchObject({ 'shadow.receiverPixels': PIXELS, 'shadow.filterOps': 5 * PIXELS });
});

describe('bindings', () => {
  const imports = `import * as THREE from 'three/webgpu';
    import { Fn, instancedArray, ivec2, positionLocal, textureLoad } from 'three/tsl';
    const texel = () => textureLoad(Object.assign(new THREE.DataTexture(new Uint8Array(4)), { needsUpdate: true }), ivec2(0));
    const sixTexels = () => Array.from({ length: 6 }, texel).reduce((sum, each) => sum.add(each));`;
  const bindings = async (change, plan) =>
    (await measure(changedPlates(change, imports), { checks: ['resources'], ...plan })).values;

  it('include those of a material that only a further view shows', async () => {
    const change = `const sign = new THREE.Mesh(new THREE.BoxGeometry(), new THREE.MeshBasicNodeMaterial());
      sign.material.colorNode = sixTexels();
      built.scene.add(sign.translateX(50));`;
    const views = { far: { position: [50, 0, 2], target: [50, 0, 0] } };
    expect((await bindings(change))['bind.sampledTextures']).toBeLessThan(6);
    expect((await bindings(change, { views }))['bind.sampledTextures']).toBe(6);
  });

  it("include a compute shader's, and a vertex shader's storage", async () => {
    const values = await bindings(`const offsets = instancedArray(1, 'vec4');
      built.scene.children[0].material.positionNode = positionLocal.add(offsets.element(0).xyz);
      const fill = Fn(() => { offsets.element(0).assign(sixTexels()); })().compute(1);
      return { update: () => context.renderer.compute(fill) };`);
    expect(values).toMatchObject({ 'bind.sampledTextures': 6, 'bind.vertexStorageBuffers': 1 });
  });
});

it("takes a sustained run's mean counts from its second half", async () => {
  const scene = changedPlates('return { update: ({ frame }) => { sun.shadow.autoUpdate = frame > 0; } };');
  const { values } = await measure(scene, { checks: ['trace'], frames: 100_000, sustainSeconds: 1 });
  expect(values['shadow.draws.mean']).toBe(DRAWS);
});

it("takes no target for a map because a receiver's normal or tint reads it", async () => {
  const scene = changedPlates(
    `const [ripples, clouds] = [0, 1].map(() => new THREE.RenderTarget(16, 16));
    const quad = new THREE.QuadMesh(new THREE.MeshBasicNodeMaterial({ color: 0x8080ff }));
    const receivedShadowNode = Fn(([shadow]) => shadow.mul(texture(clouds.texture).b));
    Object.assign(built.scene.children[0].material, { normalMap: ripples.texture, receivedShadowNode });
    return { update() {
      for (const target of [ripples, clouds]) {
        context.renderer.setRenderTarget(target);
        quad.render(context.renderer);
      }
      context.renderer.setRenderTarget(null);
    } };`,
    "import * as THREE from 'three/webgpu'; import { Fn, texture } from 'three/tsl';",
  );
  const { values } = await measure(scene);
  expect(values).toMatchObject({
    'shadow.draws.max': DRAWS,
    'shadow.bytes': TEXELS * 8,
    'shadow.filterOps': 5 * PIXELS,
  });
});

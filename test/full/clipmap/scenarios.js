// Runs in the page. Each export acts out one story and returns what it measured; the test file judges that.
import { modelPosition, positionLocal, reflector, sin, uniform, uv, vec3 } from 'three/tsl';
import * as THREE from 'three/webgpu';
import { ClipmapShadowNode } from '../../../src/shadows/index.ts';
import { createRig, differing, gpu, seeded } from '../../support/node-rig.js';
import { CHANGES, NON_CHANGES } from './edits.js';
import { againstRays, createYard } from './yard.js';

const repeat = (times, step) => Array.from({ length: times }, (_, index) => step(index));
const hero = (yard) => {
  const block = yard.place(new THREE.Mesh(yard.cube, yard.material), 3, 3, 0);
  block.scale.setScalar(4);
  return block;
};

/** Pixels in which the cached picture differs from that of a cache built from nothing. */
async function againstFresh(rig, yard) {
  const cached = await rig.picture(yard);
  yard.node.rebuild();
  return differing(cached, await rig.picture(yard));
}

/** A node's whole life, with the picture held against rays at each stage. */
export async function life({ reversed, options }) {
  const rig = await createRig({ reversed });
  const yard = createYard({ settleFrames: 3, ...options }, { boxes: 12 });
  const { camera, sun, node } = yard;
  const block = hero(yard);
  const noCustomNode = new THREE.DirectionalLight().shadow.shadowNode;
  const stages = {};
  const judge = async (stage, world = yard) => {
    stages[stage] = againstRays(rig, world, await rig.picture(world));
  };

  await judge('first frame');
  const stillDraws = rig.draw(yard);
  repeat(8, () => {
    camera.translateX(0.5).rotateOnWorldAxis(camera.up, 0.03);
    rig.draw(yard);
  });
  await judge('after strips');
  repeat(3, () => {
    block.position.x -= 1;
    rig.draw(yard);
  });
  block.position.z += 1;
  await judge('mover in the overlay');
  const other = { ...yard, camera: camera.clone() };
  yard.root.add(other.camera).updateMatrixWorld();
  other.camera.position.set(-12, 8, -14);
  other.camera.lookAt(0, 0, 0);
  await judge('second camera', other);
  await judge('first camera again');
  repeat(3, () => rig.draw(other) + rig.draw(yard));
  const settledDraws = rig.draw(other) + rig.draw(yard);
  await judge('mover settled');
  sun.shadow.mapSize.setScalar(320);
  await judge('new map size');
  const sizes = [...new Set([...gpu.live].map(({ width }) => width))].filter((width) => width > 1);
  sun.castShadow = false;
  rig.draw(yard);
  sun.castShadow = true;
  await judge('castShadow back on');
  const stillAttached = sun.shadow.shadowNode === node;

  node.dispose();
  const liveTextures = gpu.live.size;
  const restored = sun.shadow.shadowNode === noCustomNode && sun.shadow.mapSize.x === 512;
  Object.assign(sun.shadow.camera, { left: -60, right: 60, top: 60, bottom: -60 });
  // three's own map is wrong on its first frame under reversed depth.
  rig.draw(yard);
  await judge("three's own map");
  return { stages, stillDraws, settledDraws, sizes, stillAttached, liveTextures, restored };
}

export async function causes() {
  const rig = await createRig();
  const yard = createYard({}, { boxes: 4 });
  const results = {};
  for (const [name, prepare] of Object.entries(CHANGES)) {
    const staged = [];
    const stage = (object) => {
      staged.push(yard.place(object, 3, 4, 0));
      // Only its shadow may account for a change in the picture.
      object.traverse(({ material }) => material && Object.assign(material, { colorWrite: false, depthWrite: false }));
      object.traverse((each) => Object.assign(each, { receiveShadow: false }));
      return object;
    };
    const edit = prepare(stage, yard);
    const before = await rig.picture(yard);
    edit();
    const after = await rig.picture(yard);
    const drawsAfter = rig.draw(yard);
    yard.node.rebuild();
    results[name] = { changed: differing(before, after), stale: differing(after, await rig.picture(yard)), drawsAfter };
    for (const object of staged) object.removeFromParent();
  }
  rig.draw(yard);
  const idle = Object.entries(NON_CHANGES).map(([name, edit]) => {
    edit(yard);
    return [name, rig.draw(yard)];
  });
  return { results, idle: Object.fromEntries(idle) };
}

/** Random camera moves and edits, with budgets small enough to defer work. */
export async function wander({ seeds, reversed }) {
  const rig = await createRig({ reversed });
  const yard = createYard({ settleFrames: 4, correctionDraws: 6, prefetchDraws: 4, maxAge: 3 });
  const { camera, casters, sun, node, scene } = yard;
  const outcomes = [];
  for (const seed of seeds) {
    const random = seeded(seed);
    const signed = (size) => (2 * random() - 1) * size;
    const any = () => casters[Math.floor(random() * casters.length)];
    const restless = [any(), any(), any()];
    const steps = [
      () => camera.position.add(new THREE.Vector3(signed(3), 0, signed(3))),
      () => camera.rotateOnWorldAxis(camera.up, signed(0.2)),
      () => camera.position.set(signed(25), 6 + 8 * random(), signed(15)),
      () => any().position.set(signed(30), 2, -20 + signed(20)),
      () => any().rotateY(1),
      () => restless.map((each) => each.translateX(signed(1))),
      () => Object.assign(any(), { visible: random() < 0.7, castShadow: random() < 0.9 }),
      () => (random() < 0.3 ? any().removeFromParent() : yard.root.add(any())),
      () => random() < 0.1 && sun.position.setX(30 + signed(10)),
    ];
    let deferred = 0;
    repeat(40, () => {
      repeat(2, () => steps[Math.floor(random() * steps.length)]());
      if (node.updateView(rig.renderer, scene, camera).invalidCoverage > 0) deferred++;
    });
    camera.lookAt(0, 0, -25);
    repeat(4, () => node.updateView(rig.renderer, scene, camera));
    const shadowed = (await rig.picture(yard)).filter((value) => value < 96).length;
    outcomes.push({ seed, deferred, shadowed, stale: await againstFresh(rig, yard) });
  }
  return outcomes;
}

export async function farFromOrigin() {
  const rig = await createRig();
  rig.renderer.highPrecision = true;
  const yard = createYard({}, { origin: [100_000, 0, -100_000] });
  const { camera, node, root } = yard;
  hero(yard);
  const start = await rig.picture(yard);
  const rays = againstRays(rig, yard, start);
  const shimmer = [];
  for (let step = 1; step <= 6; step++) {
    camera.position.x += 0.13 * step;
    node.updateView(rig.renderer, yard.scene, camera);
    camera.position.x = 0;
    node.autoUpdate = false;
    shimmer.push(differing(start, await rig.picture(yard), 2));
  }
  node.autoUpdate = true;
  rig.draw(yard);
  const offset = new THREE.Vector3(99_987.3, 5.1, -100_020.7);
  root.position.sub(offset);
  node.rebase(offset);
  const rebaseDraws = rig.draw(yard);
  return { rays, shimmer, rebaseDraws, rebaseChanged: differing(start, await rig.read()) };
}

/** A teleport, a streaming burst and a moving sun, on a budget that affords no finer level. */
export async function overload() {
  const rig = await createRig();
  const yard = createYard({ correctionDraws: 0, prefetchDraws: 4, maxAge: 3, mapSize: 512 }, { boxes: 12 });
  const { camera, sun, node } = yard;
  hero(yard);
  camera.position.x = 150;
  rig.draw(yard);
  const shocks = {
    teleport: () => camera.position.setX(0),
    burst: () => repeat(12, (index) => yard.place(new THREE.Mesh(yard.cube, yard.material), index - 9, 2, 4)),
    sun: () => sun.position.setZ(-20),
  };
  const results = {};
  for (const [name, shock] of Object.entries(shocks)) {
    shock();
    const during = againstRays(rig, yard, await rig.picture(yard));
    const { invalidCoverage } = node.status(camera);
    repeat(4, () => rig.draw(yard));
    results[name] = { during, invalidCoverage, later: node.status(camera).invalidCoverage };
  }
  repeat(200, () => node.updateView(rig.renderer, yard.scene, camera));
  return { results, finalDebt: node.status(camera).debt, stale: await againstFresh(rig, yard) };
}

/** A row of each kind of caster: its draws, and the pixels by which it differs from the same row drawn one by one. */
export async function merging() {
  const rig = await createRig();
  const yard = createYard({ levels: 1, mapSize: 1024 }, { boxes: 0 });
  const unseen = (more) => new THREE.MeshBasicNodeMaterial({ colorWrite: false, depthWrite: false, ...more });
  const sharing = (more) => {
    const material = unseen(more);
    return () => new THREE.Mesh(yard.cube, material);
  };
  const lift = uniform(0).onObjectUpdate(({ object }) => object.position.x / 8);
  const stripes = new THREE.DataTexture(new Uint8Array([0, 0, 0, 0, 0, 0, 0, 255]), 2, 1);
  stripes.needsUpdate = true;
  const rows = {
    'own materials': () => new THREE.Mesh(yard.cube, unseen()),
    'own geometries': (index) => new THREE.Mesh(new THREE.CylinderGeometry(0.1 * index, 0.5, 1, 4), unseen()),
    'cut-outs': sharing({ opacityNode: uv().x, alphaTest: 0.5, side: THREE.DoubleSide }),
    'textured cut-outs': sharing({ map: stripes, alphaTest: 0.5, side: THREE.DoubleSide }),
    wind: sharing({ positionNode: positionLocal.add(vec3(0, 0, sin(modelPosition.x))) }),
    'a uniform for each object': sharing({ positionNode: positionLocal.add(vec3(0, 0, lift)) }),
  };
  const results = {};
  for (const [name, make] of Object.entries(rows)) {
    const meshes = repeat(8, (index) => yard.place(make(index), 2.5 * index - 6, 3, 0).rotateY(index));
    for (const mesh of meshes) mesh.scale.set(1.5, 1, 2);
    // The overlay takes one pass.
    for (const mesh of meshes) yard.node.hint(mesh, 'dynamic');
    const draws = rig.draw(yard);
    const merged = await rig.read();
    for (const mesh of meshes) mesh.onBeforeShadow = () => {};
    const singly = await rig.picture(yard);
    const shadowed = singly.filter((value) => value < 96).length;
    for (const mesh of meshes) mesh.removeFromParent();
    const open = (await rig.picture(yard)).filter((value) => value < 96).length;
    results[name] = { isMerged: draws < 8, shadowed: shadowed - open, differing: differing(merged, singly) };
  }
  return results;
}

/** A sun that turns on every update, and then rests. */
export async function turningSun() {
  const rig = await createRig();
  const yard = createYard({}, { boxes: 12 });
  const { scene, camera, sun, node } = yard;
  hero(yard);
  const update = () => node.updateView(rig.renderer, scene, camera);
  const turn = () => sun.position.applyAxisAngle(camera.up, THREE.MathUtils.degToRad(0.1));
  repeat(3, () => turn() && update());
  const updates = repeat(60, () => turn() && update());
  const levels = updates.flatMap(({ commits }) => commits.map(({ level }) => level));
  turn();
  const rays = againstRays(rig, yard, await rig.picture(yard));
  repeat(40, update);
  return {
    redraws: repeat(node.settings.levels, (level) => levels.filter((each) => each === level).length),
    debt: Math.max(...updates.map(({ debt }) => debt)),
    rays,
    staleAtRest: await againstFresh(rig, yard),
  };
}

/** A hinted mover that stands still while the camera backs away through the levels, beside the same block in the cache. */
export async function moverLevels() {
  const rig = await createRig();
  const [moving, cached] = [0, 1].map(() => createYard({ levels: 5, distance: 160 }, { boxes: 0 }));
  hero(cached);
  moving.node.hint(hero(moving), 'dynamic');
  const steps = [];
  for (let step = 0; step < 8; step++) {
    for (const { camera } of [moving, cached]) camera.position.z += 7;
    const picture = await rig.picture(moving);
    const shadowed = picture.filter((value) => value < 96).length;
    const expected = await rig.picture(cached);
    moving.node.invalidate(undefined, { moversOnly: true });
    const { commits } = moving.node.updateView(rig.renderer, moving.scene, moving.camera);
    steps.push({
      shadowed,
      differing: differing(picture, expected),
      levels: commits.filter((it) => it.overlay).length,
    });
  }
  return steps;
}

/** A lit slab far thinner than a texel, and a wall as thin on open ground: dimmed pixels on the one, and light at the other's foot. */
export async function thinParts() {
  const rig = await createRig();
  const yard = createYard({ levels: 1, distance: 20 }, { boxes: 0 });
  const part = yard.place(new THREE.Mesh(yard.cube, yard.material), 0, 0.5, 0);
  yard.camera = new THREE.OrthographicCamera(-1, 1, 1, -1, 0, 20);
  yard.camera.position.set(0, 10, 0);
  yard.camera.lookAt(0, 0, -1e-6);
  part.scale.set(6, 0.005, 6);
  const slab = await rig.picture(yard);
  const open = Math.max(...slab);
  part.scale.set(0.005, 4, 6);
  const wall = await rig.picture(yard);
  const foot = wall.filter((_, pixel) => pixel % rig.width === rig.width / 2 - 2);
  return { slab: Math.min(...slab) / open, foot: Math.max(...foot) / open };
}

/** Pixels that each setting changes on the very next frame, and those that a later frame changes further. */
export async function retuned() {
  const rig = await createRig();
  const yard = createYard({}, { boxes: 0 });
  hero(yard);
  const results = {};
  for (const [name, value] of Object.entries({ radius: 2, normalBias: 1 })) {
    const before = await rig.picture(yard);
    yard.sun.shadow[name] = value;
    const next = await rig.picture(yard);
    results[name] = { changed: differing(before, next, 8), late: differing(next, await rig.picture(yard), 0) };
  }
  yard.node.dispose();
  return { results, radius: Object.getOwnPropertyDescriptor(yard.sun.shadow, 'radius') };
}

export async function hints() {
  const rig = await createRig();
  const yard = createYard({}, { boxes: 4 });
  const { node } = yard;
  const block = hero(yard);
  const chunk = yard.place(new THREE.Group().add(block), 0, 0, 0);
  const records = [];
  node.onRecord = (record) => records.push(record);
  const after = (edit) => {
    edit();
    records.length = 0;
    rig.draw(yard);
    return [
      ...new Set(records.filter(({ type }) => type === 'cache/rendered').map((r) => (r.overlay ? 'overlay' : 'map'))),
    ];
  };
  after(() => node.setChunk(chunk, 1));
  const drawn = {
    'edit in a chunk': after(() => block.position.setX(-3)),
    'same generation': after(() => node.setChunk(chunk, 1)),
    'next generation': after(() => node.setChunk(chunk, 2)),
    'bounds far away': after(() =>
      node.invalidate(new THREE.Box3().setFromObject(block).translate({ x: 9000, y: 0, z: 0 })),
    ),
    bounds: after(() => node.invalidate(new THREE.Box3().setFromObject(block))),
    'dynamic hint': after(() => node.hint(block, 'dynamic')),
    'dynamic caster in a chunk': after(() => block.position.setX(2)),
    'chunk removed': after(() => chunk.removeFromParent()),
    'chunk back': after(() => yard.root.add(chunk)),
  };
  return { drawn, stale: await againstFresh(rig, yard) };
}

/** Setups in which only the node's own picture can be wrong: each is held against rays. */
export async function surroundings() {
  const results = {};
  const judge = async (name, options, arrange = () => {}) => {
    const rig = await createRig();
    const yard = createYard(options, { boxes: 12 });
    hero(yard);
    await arrange(yard, rig);
    results[name] = againstRays(rig, yard, await rig.picture(yard));
    yard.node.dispose();
  };
  await judge('constant softness', { softness: 0.1 });
  await judge('one level', { levels: 1, mapSize: 1024 });
  await judge('double-sided, casting ground', {}, ({ material, ground }) => {
    material.side = THREE.DoubleSide;
    ground.castShadow = true;
  });
  await judge('overhead sun', {}, ({ sun }) => sun.position.set(0, 40, 0));
  await judge('orthographic camera', { mapSize: 512 }, (yard) => {
    const camera = new THREE.OrthographicCamera(-16, 16, 9, -9, 0, 80);
    camera.position.set(0, 20, 20);
    camera.lookAt(0, 0, 0);
    yard.camera = camera;
  });
  await judge('a mirror in mid-render', {}, ({ scene, ground }) => {
    const mirror = reflector();
    const pane = new THREE.Mesh(
      new THREE.PlaneGeometry(0.1, 0.1),
      new THREE.MeshBasicNodeMaterial({ colorNode: mirror }),
    );
    pane.position.set(0, 0, -30);
    pane.renderOrder = 1;
    ground.renderOrder = 0;
    scene.add(pane.add(mirror.target));
  });
  await judge('a multisampled picture with a mover', {}, (yard, rig) => {
    rig.renderer.getRenderTarget().samples = 4;
    yard.node.hint(yard.root.children.at(-1), 'dynamic');
    rig.draw(yard);
    yard.root.children.at(-1).position.x += 1;
  });
  await judge('precompiled', {}, ({ scene, camera }, { renderer }) => renderer.compileAsync(scene, camera));
  await judge('a second renderer', {}, async (yard) => (await createRig()).draw(yard));
  await judge('a replaced node', {}, (yard, rig) => {
    rig.draw(yard);
    yard.node.dispose();
    yard.node = new ClipmapShadowNode(yard.sun, { distance: 60, mapSize: 256 });
    yard.sun.shadow.shadowNode = yard.node;
  });
  return results;
}

export async function oblong() {
  const yard = createYard({}, { boxes: 1 });
  yard.sun.shadow.mapSize.set(256, 128);
  (await createRig()).draw(yard);
}

/** The renderer asks for more than depth, and later no longer does. */
export async function handOver() {
  const results = {};
  const wishes = { VSM: { type: THREE.VSMShadowMap }, 'transmitted colour': { transmitted: true } };
  for (const [name, wish] of Object.entries(wishes)) {
    const warnings = [];
    console.warn = (message) => warnings.push(message);
    const rig = await createRig();
    const yard = createYard({ mapSize: 1024 }, { boxes: 0 });
    hero(yard);
    Object.assign(yard.sun.shadow.camera, { left: -20, right: 20, top: 20, bottom: -20, near: 20, far: 80 });
    yard.sun.shadow.bias = -0.005;
    const judge = async (shadowMap) => {
      Object.assign(rig.renderer.shadowMap, shadowMap);
      rig.draw(yard);
      return againstRays(rig, yard, await rig.picture(yard));
    };
    results[name] = {
      stock: await judge(wish),
      cached: await judge({ type: THREE.PCFShadowMap, transmitted: false }),
      warnings,
    };
  }
  return results;
}

/** What is fine on the author's machine, and too much on a player's. */
export async function constrained() {
  const rig = await createRig();
  const results = {};
  const judge = async (name, options, arrange = () => {}) => {
    const yard = createYard(options, { boxes: 0 });
    hero(yard);
    arrange(yard);
    results[name] = againstRays(rig, yard, await rig.picture(yard));
    results.sizes ??= [...new Set([...gpu.live].map(({ width }) => width))].filter((width) => width > 1);
    yard.node.dispose();
  };
  await judge('a map over the limit', { mapSize: 8192, levels: 1 });
  await judge('a softness too wide for the finest level', { softness: 0.2, levels: 9 });
  await judge('after a canvas of no size', {}, (yard) => {
    for (const aspect of [Number.NaN, Infinity, 0, 16 / 9]) {
      Object.assign(yard.camera, { aspect }).updateProjectionMatrix();
      yard.ground.frustumCulled = false;
      rig.draw(yard);
    }
  });
  return results;
}

/** Dark pixels on a toon ball, which lights its far side too, seen from across its terminator. */
export async function toonBall() {
  const rig = await createRig();
  const yard = createYard({ mapSize: 1024, distance: 30 }, { boxes: 0 });
  yard.ground.visible = false;
  yard.scene.background = new THREE.Color(0xffffff);
  yard.place(new THREE.Mesh(new THREE.SphereGeometry(1, 24, 16), new THREE.MeshToonNodeMaterial()), 0, 0, 0);
  yard.camera.position.set(0, 0, 2.5);
  yard.camera.lookAt(0, 0, 0);
  const pixels = await rig.picture(yard);
  return { ball: pixels.filter((value) => value < 250).length, dark: pixels.filter((value) => value < 96).length };
}

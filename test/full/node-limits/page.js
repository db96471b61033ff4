// Runs in the page: worlds that are too large for the nodes' stores, and devices that go away.
import * as THREE from 'three/webgpu';
import { CascadeAtlasShadowNode, ClipmapShadowNode } from '../../../src/shadows/index.ts';
import { createRig, differing, gpu, seeded } from '../../support/node-rig.js';
import { againstRays, createYard } from '../clipmap/yard.js';

const NODES = {
  clipmap: (sun) => new ClipmapShadowNode(sun, { distance: 80, mapSize: 256, levels: 2 }),
  atlas: (sun) => new CascadeAtlasShadowNode(sun, { distance: 80, mapSize: 256, cascades: 2, contactDistance: 0 }),
};

/** A yard whose casters on layer 1 are left out of the picture, which would take software far longer than the maps. */
function yardWith(kind, boxes) {
  const yard = createYard(null, { boxes });
  yard.sun.shadow.camera.layers.enable(1);
  yard.node = NODES[kind](yard.sun);
  yard.sun.shadow.shadowNode = yard.node;
  yard.cast = (geometry, x, y, z) => {
    const mesh = yard.place(new THREE.Mesh(geometry, yard.material), x, y, z);
    mesh.layers.set(1);
    return mesh;
  };
  return yard;
}

const storeMiB = () => [...gpu.stores].reduce((sum, { width, height }) => sum + 16 * width * height, 0) / 2 ** 20;

/** 25,000 casters, of which 8,000 share no geometry and 200 move, beside the same drawn with no pool. */
export async function crowded({ kind }) {
  const rig = await createRig();
  const yard = yardWith(kind, 0);
  const random = seeded(1);
  const scatter = (geometry) => yard.cast(geometry, 24 * random() - 12, 2 + random(), -20 * random());
  const [ball, pebble] = [new THREE.SphereGeometry(0.05, 12, 10), new THREE.BoxGeometry(0.03, 0.03, 0.03)];
  const distinct = Array.from({ length: 8000 }, () =>
    scatter(new THREE.BufferGeometry().setIndex(ball.index).setAttribute('position', ball.attributes.position)),
  );
  const movers = Array.from({ length: 17_000 }, () => scatter(pebble)).slice(0, 200);
  for (let frame = 0; frame < 3; frame++) {
    for (const mover of movers) mover.position.x += 0.2;
    rig.draw(yard);
  }
  const picture = await rig.read();
  const result = { shadowed: picture.filter((value) => value < 128).length, storeMiB: storeMiB() };
  for (const mesh of distinct) mesh.geometry = ball;
  return { ...result, differing: differing(picture, await rig.picture(yard)) };
}

/** Ten minutes of flight at 10 m/s, a frame a second, through chunks that come and go. Memory is sampled each minute. */
export async function streaming({ kind }) {
  const rig = await createRig({ width: 64, height: 36 });
  const yard = yardWith(kind, 0);
  const random = seeded(2);
  const [chunks, minutes] = [[], []];
  for (let second = 1; second <= 600; second++) {
    const z = -10 * second;
    for (const object of [yard.camera, yard.ground]) object.position.z = z;
    const shape = (index) =>
      index === 0 ? new THREE.SphereGeometry(1, 40, 24) : new THREE.ConeGeometry(1, 2, 3 + index);
    chunks.push(Array.from({ length: 6 }, (_, index) => yard.cast(shape(index), 20 * random() - 10, 2, z - 60)));
    for (const mesh of chunks.length > 8 ? chunks.shift() : []) {
      mesh.removeFromParent().geometry.dispose();
    }
    rig.draw(yard);
    if (second % 60 > 0) continue;
    const shadowed = (await rig.read()).filter((value) => value < 128).length;
    const { textures, geometries, attributes, programs, uniformBuffers } = rig.renderer.info.memory;
    minutes.push({ shadowed, textures, geometries, attributes, programs, uniformBuffers, storeMiB: storeMiB() });
  }
  return minutes;
}

/** The device goes in mid-flight, and the app makes a new renderer, perhaps of another kind. */
export async function deviceLoss({ kind, next }) {
  const first = await createRig();
  const yard = yardWith(kind, 12);
  const mover = yard.place(new THREE.Mesh(yard.cube, yard.material), 3, 3, 0);
  mover.scale.setScalar(4);
  const frames = (rig) => [1, 2, 3].map(() => mover.translateX(-0.3) && rig.draw(yard));
  frames(first);
  const { gl, device } = first.renderer.backend;
  first.renderer.onDeviceLost = () => {};
  if (gl) gl.getExtension('WEBGL_lose_context').loseContext();
  else device.destroy();
  frames(first);
  const second = await createRig({ device: next });
  frames(second);
  return againstRays(second, yard, await second.read());
}

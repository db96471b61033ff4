// Runs in the page. Each entry stages an object in the yard's foreground, and returns the edit to make to it.
import { Fn, positionLocal, texture, uniform, uv, vec3 } from 'three/tsl';
import * as THREE from 'three/webgpu';

const at = (x, y = 0, z = 0) => new THREE.Matrix4().makeTranslation(x, y, z);
const plain = (options) => new THREE.MeshLambertNodeMaterial(options);
const block = (material = plain()) => new THREE.Mesh(new THREE.BoxGeometry(3, 3, 3), material);
const card = (material) => new THREE.Mesh(new THREE.PlaneGeometry(5, 5).rotateX(-Math.PI / 2), material);

function texel(alpha) {
  return Object.assign(new THREE.DataTexture(new Uint8Array([255, alpha, 255, alpha]), 1, 1), { needsUpdate: true });
}

function skinnedBlock() {
  const geometry = new THREE.BoxGeometry(3, 3, 3);
  const { count } = geometry.attributes.position;
  const weights = Array.from({ length: count * 4 }, (_, index) => (index % 4 === 0 ? 1 : 0));
  geometry.setAttribute('skinIndex', new THREE.Uint16BufferAttribute(new Array(count * 4).fill(0), 4));
  geometry.setAttribute('skinWeight', new THREE.Float32BufferAttribute(weights, 4));
  const mesh = new THREE.SkinnedMesh(geometry, plain());
  const bone = new THREE.Bone();
  mesh.add(bone).bind(new THREE.Skeleton([bone]));
  return mesh;
}

function batch() {
  const mesh = new THREE.BatchedMesh(2, 24, 36, plain());
  const geometryId = mesh.addGeometry(new THREE.BoxGeometry(3, 3, 3));
  for (const x of [0, 5]) mesh.setMatrixAt(mesh.addInstance(geometryId), at(x));
  return mesh;
}

const on = (make, edit) => (stage, yard) => {
  const object = stage(make());
  return () => edit(object, yard);
};
const touch = (holder, change) => {
  change(holder);
  holder.needsUpdate = true;
};

export const CHANGES = {
  transform: on(block, (mesh) => mesh.position.setX(-4)),
  'parent transform': on(
    () => new THREE.Group().add(block()),
    (group) => group.position.setX(-4),
  ),
  vertices: on(block, (mesh) => touch(mesh.geometry.attributes.position, (position) => position.applyMatrix4(at(-7)))),
  'geometry swap': on(block, (mesh) => Object.assign(mesh, { geometry: new THREE.BoxGeometry(7, 1, 7) })),
  'draw range': on(block, (mesh) => mesh.geometry.setDrawRange(0, 6)),
  lod: on(
    () => new THREE.LOD().addLevel(block(), 0).addLevel(card(plain()), 50),
    (lod) => Object.assign(lod.levels[1], { distance: 1 }),
  ),
  visibility: on(block, (mesh) => Object.assign(mesh, { visible: false })),
  'material visibility': on(block, (mesh) => Object.assign(mesh.material, { visible: false })),
  layers: on(block, (mesh) => mesh.layers.set(2)),
  castShadow: on(block, (mesh) => Object.assign(mesh, { castShadow: false })),
  removal: on(block, (mesh) => mesh.removeFromParent()),
  arrival: (stage) => () => stage(block()),
  side: on(
    () => card(plain()),
    (mesh) => Object.assign(mesh.material, { shadowSide: THREE.DoubleSide }),
  ),
  'alpha test': on(
    () => card(plain({ map: texel(100), side: THREE.DoubleSide })),
    (mesh) => Object.assign(mesh.material, { alphaTest: 0.5 }),
  ),
  'alpha texels': on(
    () => card(plain({ alphaMap: texel(255), alphaTest: 0.5, side: THREE.DoubleSide })),
    (mesh) => touch(mesh.material.alphaMap, ({ image }) => image.data.fill(0)),
  ),
  'instance matrix': on(
    () => new THREE.InstancedMesh(new THREE.BoxGeometry(3, 3, 3), plain(), 1),
    (mesh) => touch(mesh.instanceMatrix, () => mesh.setMatrixAt(0, at(-7))),
  ),
  'batched matrix': on(batch, (mesh) => mesh.setMatrixAt(0, at(-7))),
  'batched visibility': on(batch, (mesh) => mesh.setVisibleAt(1, false)),
  bone: on(skinnedBlock, (mesh) => mesh.skeleton.bones[0].position.setX(-7)),
  morph: on(
    () => {
      const geometry = new THREE.BoxGeometry(3, 3, 3);
      geometry.morphAttributes.position = [geometry.attributes.position.clone().applyMatrix4(at(-7))];
      return new THREE.Mesh(geometry, plain());
    },
    (mesh) => mesh.morphTargetInfluences.fill(1),
  ),
  'shader position': (stage) => {
    const shift = uniform(0);
    stage(block(plain({ positionNode: positionLocal.add(vec3(shift, 0, 0)) })));
    return () => Object.assign(shift, { value: -2.5 });
  },
  'shader mask': (stage) => {
    const cut = uniform(0);
    stage(card(plain({ maskNode: uv().x.greaterThan(cut), side: THREE.DoubleSide })));
    return () => Object.assign(cut, { value: 0.7 });
  },
  'opaque shader mask': (stage) => {
    const cut = uniform(0);
    stage(card(plain({ maskNode: Fn(() => uv().x.greaterThan(cut))(), side: THREE.DoubleSide })));
    return () => Object.assign(cut, { value: 0.7 });
  },
  'alpha of a colour node': (stage) => {
    const leaf = texel(255);
    stage(card(plain({ colorNode: texture(leaf).mul(0.9), alphaTest: 0.5, side: THREE.DoubleSide })));
    return () => touch(leaf, ({ image }) => image.data.fill(0));
  },
  'shader drift': (stage) => {
    const shift = uniform(-30);
    stage(block(plain({ positionNode: positionLocal.add(vec3(shift, 0, 0)) }))).position.x = 60;
    return () => Object.assign(shift, { value: -60 });
  },
  'clipping plane': (stage) => {
    const plane = new THREE.Plane(new THREE.Vector3(1, 0, 0), 0);
    const section = Object.assign(new THREE.ClippingGroup(), { clippingPlanes: [plane], clipShadows: true });
    stage(section.add(card(plain({ side: THREE.DoubleSide }))));
    return () => Object.assign(plane, { constant: -4.5 });
  },
  'opacity node': (stage) => {
    const cut = uniform(0);
    stage(card(plain({ opacityNode: uv().x.sub(cut).add(0.5), alphaTest: 0.5, side: THREE.DoubleSide })));
    return () => Object.assign(cut, { value: 0.7 });
  },
  'alpha test node': (stage) => {
    const cut = uniform(0.1);
    stage(card(plain({ map: texel(100), alphaTestNode: cut, side: THREE.DoubleSide })));
    return () => Object.assign(cut, { value: 0.7 });
  },
  'hashed opacity': on(
    () => card(plain({ alphaHash: true, side: THREE.DoubleSide })),
    (mesh) => Object.assign(mesh.material, { opacity: 0.1 }),
  ),
  sprite: on(
    () => new THREE.Sprite(new THREE.SpriteNodeMaterial({ side: THREE.DoubleSide })),
    (sprite) => sprite.scale.set(9, 7, 1),
  ),
  'render hook': (stage) => {
    const mesh = stage(block());
    let corners = 36;
    mesh.onBeforeShadow = () => mesh.geometry.setDrawRange(0, corners);
    return () => {
      corners = 6;
    };
  },
  'light direction': on(block, (_, { sun }) => sun.position.setZ(-25)),
  'far occluder':
    (stage, { sun }) =>
    () =>
      stage(block()).position.copy(sun.position).multiplyScalar(200),
};

/** These must draw nothing. */
export const NON_CHANGES = {
  'receiver motion': ({ ground }) => ground.position.setY(-0.2),
  bias: ({ sun }) => Object.assign(sun.shadow, { bias: -0.001, normalBias: 0.02 }),
  radius: ({ sun }) => Object.assign(sun.shadow, { radius: 2 }),
  intensity: ({ sun }) => Object.assign(sun.shadow, { intensity: 0.9 }),
  colour: ({ material }) => material.color.set(0xeeeeff),
  'sun following the camera': ({ sun }) => [sun, sun.target].map(({ position }) => position.addScalar(123.456)),
  'trembling camera': ({ camera }) => camera.translateX(0.001),
};

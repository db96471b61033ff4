// Runs in the page: a level as an editor exports it. Every building has a geometry of its own.
import { mergeGeometries } from 'three/addons/utils/BufferGeometryUtils.js';
import * as THREE from 'three/webgpu';
import { seededRandom } from '../nodes/rig.js';

const SIDE_METRES = 600;
const STREET_METRES = 8;
const MATERIALS = 12;
const TREE_SHAPES = 6;
const LEAF_CARDS = 40;
const BONES = 12;

/** A block with ledges and a roof: from about 60 to 1,300 triangles, and 400 on average. */
function building(random) {
  const [width, height, depth] = [4 + 6 * random(), 4 + 14 * random(), 4 + 6 * random()];
  const parts = [new THREE.BoxGeometry(width, height, depth).translate(0, height / 2, 0)];
  parts.push(new THREE.ConeGeometry(0.6 * Math.min(width, depth), 2, 12).translate(0, height + 1, 0));
  for (let ledge = Math.floor(100 * random() ** 2.5); ledge >= 0; ledge--) {
    const side = ledge % 2 ? 0.5 : -0.5;
    const place = [(random() - 0.5) * (width - 1), 1 + random() * (height - 2), side * depth];
    parts.push(new THREE.BoxGeometry(1, 0.2, 0.8).translate(...place));
  }
  return mergeGeometries(parts);
}

function crown(random) {
  const card = () =>
    new THREE.PlaneGeometry(2, 2)
      .rotateX(6 * random())
      .rotateY(6 * random())
      .translate(3 * random() - 1.5, 3 + 3 * random(), 3 * random() - 1.5);
  return mergeGeometries(Array.from({ length: LEAF_CARDS }, card));
}

function leafMaterial(random) {
  const texels = Uint8Array.from({ length: 4 * 16 * 16 }, (_, at) => (at % 4 < 3 || random() < 0.6 ? 255 : 0));
  const map = Object.assign(new THREE.DataTexture(texels, 16, 16), { needsUpdate: true });
  return new THREE.MeshStandardNodeMaterial({ color: 0x448833, map, alphaTest: 0.5, side: THREE.DoubleSide });
}

/** About 1,500 triangles on a chain of bones. */
function walker(material) {
  const geometry = new THREE.CapsuleGeometry(0.3, 1.2, 8, 24, 16).translate(0, 0.9, 0);
  const { count } = geometry.attributes.position;
  const boneAt = (vertex) => Math.min(Math.floor((geometry.attributes.position.getY(vertex) / 1.8) * BONES), BONES - 1);
  const four = (first) => Array.from({ length: 4 * count }, (_, at) => (at % 4 === 0 ? first(at / 4) : 0));
  geometry.setAttribute(
    'skinIndex',
    new THREE.Uint16BufferAttribute(
      four((vertex) => Math.max(boneAt(vertex), 0)),
      4,
    ),
  );
  geometry.setAttribute(
    'skinWeight',
    new THREE.Float32BufferAttribute(
      four(() => 1),
      4,
    ),
  );
  const mesh = new THREE.SkinnedMesh(geometry, material);
  const bones = Array.from({ length: BONES }, () => new THREE.Bone());
  for (const [index, bone] of bones.entries()) (bones[index - 1] ?? mesh).add(bone.translateY(index && 1.8 / BONES));
  mesh.updateMatrixWorld();
  mesh.bind(new THREE.Skeleton(bones));
  return mesh;
}

/** `step` flies the camera down the street at 10 m/s, with the walkers ahead of it. */
export function buildTown({ buildings = 1500, trees = 300, walkers = 20, aspect }) {
  const random = seededRandom();
  const scene = new THREE.Scene();
  const add = (mesh) => scene.add(Object.assign(mesh, { castShadow: true, receiveShadow: true })).children.at(-1);
  const plot = () => [
    Math.sign(random() - 0.5) * (STREET_METRES + (random() * SIDE_METRES) / 2),
    0,
    (random() - 0.5) * SIDE_METRES,
  ];
  const materials = Array.from({ length: MATERIALS - 1 }, (_, index) => {
    const color = new THREE.Color().setHSL(index / MATERIALS, 0.3, 0.6);
    return new THREE.MeshStandardNodeMaterial({ color, roughness: 0.5 + index / 30 });
  });
  add(new THREE.Mesh(new THREE.PlaneGeometry(1000, 1000).rotateX(-Math.PI / 2), materials[0])).castShadow = false;
  for (let index = 0; index < buildings; index++) {
    add(new THREE.Mesh(building(random), materials[index % materials.length])).position.fromArray(plot());
  }
  const [leaves, trunk] = [leafMaterial(random), new THREE.CylinderGeometry(0.2, 0.3, 4, 8).translate(0, 2, 0)];
  const crowns = Array.from({ length: TREE_SHAPES }, () => crown(random));
  for (let index = 0; index < trees; index++) {
    const parts = [new THREE.Mesh(crowns[index % TREE_SHAPES], leaves), new THREE.Mesh(trunk, materials[1])];
    const [place, turn] = [plot(), 6 * random()];
    for (const part of parts) add(part).rotateY(turn).position.fromArray(place);
  }
  const crowd = Array.from({ length: walkers }, () => add(walker(materials[2])));

  const camera = new THREE.PerspectiveCamera(50, aspect, 0.5, 500);
  camera.position.set(0, 12, 150);
  camera.lookAt(0, 0, 90);
  scene.add(new THREE.AmbientLight(0xffffff, 0.4));
  function step(frame) {
    camera.position.z -= 10 / 60;
    for (const [index, mesh] of crowd.entries()) {
      mesh.position.set(5 * Math.sin(index + frame / 200), 0, camera.position.z - 20 - 3 * index);
      for (const bone of mesh.skeleton.bones) bone.rotation.x = 0.04 * Math.sin(index + frame / 8);
    }
  }
  return { scene, camera, step };
}

// Runs in the page: 2,500 boxes over 700 m, under each way of shadowing them.
import { CSMShadowNode } from 'three/addons/csm/CSMShadowNode.js';
import * as THREE from 'three/webgpu';
import { CascadeAtlasShadowNode, ClipmapShadowNode } from '../../src/shadows/index.ts';
import { seededRandom } from './rig.js';

const BOXES = 2500;
const SIDE_METRES = 700;
const DISTANCE_METRES = 400;

const NODES = {
  none: () => undefined,
  csm: (sun) => new CSMShadowNode(sun, { cascades: 4, maxFar: DISTANCE_METRES }),
  clipmap: (sun) => new ClipmapShadowNode(sun, { distance: DISTANCE_METRES }),
  atlas: (sun) => new CascadeAtlasShadowNode(sun, { distance: DISTANCE_METRES }),
  'plain atlas': (sun) =>
    new CascadeAtlasShadowNode(sun, { distance: DISTANCE_METRES, lightAngle: 0, contactDistance: 0 }),
};

/** Streets are kept clear where the camera stands and flies. */
function plots() {
  const random = seededRandom();
  const all = [];
  while (all.length < BOXES) {
    const size = new THREE.Vector3(2 + 5 * random(), 3 + 14 * random(), 2 + 5 * random());
    const centre = new THREE.Vector3((random() - 0.5) * SIDE_METRES, size.y / 2, (random() - 0.5) * SIDE_METRES);
    if (Math.abs(centre.x) > 6) all.push({ centre, size });
  }
  return all;
}

/**
 * @param {object} options
 * @param {keyof typeof NODES} options.kind
 * @param {boolean} [options.isInstanced] Makes the boxes one mesh.
 * @param {boolean} [options.twoSided] Puts every lit face into the maps, the ground too.
 */
export function buildCity({ kind, isInstanced = false, movers = 0, twoSided = false, fov = 50, aspect }) {
  const scene = new THREE.Scene();
  const material = new THREE.MeshStandardNodeMaterial({ color: 0xcccccc });
  if (twoSided) material.side = THREE.DoubleSide;
  const ground = new THREE.Mesh(new THREE.PlaneGeometry(1000, 1000).rotateX(-Math.PI / 2), material);
  Object.assign(ground, { receiveShadow: true, castShadow: twoSided });
  const add = (mesh) => scene.add(Object.assign(mesh, { castShadow: true, receiveShadow: true })).children.at(-1);

  const cube = new THREE.BoxGeometry();
  const boxes = plots();
  const instances = isInstanced && add(new THREE.InstancedMesh(cube, material, BOXES));
  for (const [index, { centre, size }] of boxes.entries()) {
    const mesh = new THREE.Mesh(cube, material);
    mesh.position.copy(centre);
    mesh.scale.copy(size);
    mesh.updateMatrix();
    if (instances) instances.setMatrixAt(index, mesh.matrix);
    else add(mesh);
  }
  const moving = Array.from({ length: movers }, () => add(new THREE.Mesh(cube, material)));

  const sun = new THREE.DirectionalLight(0xffffff, 2.5);
  sun.position.set(360, 480, 240);
  sun.castShadow = kind !== 'none';
  sun.shadow.mapSize.set(1024, 1024);
  Object.assign(sun.shadow.camera, { left: -500, right: 500, top: 500, bottom: -500, near: 1, far: 1500 });
  // Each has the offset that it is best with: three's maps need one, and the nodes do not.
  if (kind === 'csm') sun.shadow.normalBias = 0.05;
  const node = NODES[kind](sun);
  if (node) sun.shadow.shadowNode = node;
  scene.add(ground, sun, sun.target, new THREE.AmbientLight(0xffffff, 0.4));

  const camera = new THREE.PerspectiveCamera(fov, aspect, 0.5, 500);
  camera.position.set(0, 16, 150);
  camera.lookAt(0, 0, 90);
  return { scene, camera, sun, ground, boxes, moving };
}

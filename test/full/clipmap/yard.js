// Runs in the page: a small yard under a clipmap, and its shadows by rays.
import * as THREE from 'three/webgpu';
import { ClipmapShadowNode } from '../../../src/shadows/index.ts';
import { seeded } from '../../support/node-rig.js';

/** Boxes on open ground under a sun and no other light, so that a shadow is black. */
export function createYard(options = {}, { boxes = 40, origin = [0, 0, 0] } = {}) {
  const random = seeded(1);
  const scene = new THREE.Scene();
  const root = new THREE.Group();
  root.position.fromArray(origin);
  const material = new THREE.MeshLambertNodeMaterial();
  const cube = new THREE.BoxGeometry();
  const ground = new THREE.Mesh(new THREE.PlaneGeometry(400, 400).rotateX(-Math.PI / 2), material);
  ground.receiveShadow = true;
  const place = (object, x, y, z) => {
    object.position.set(x, y, z);
    object.traverse((each) => Object.assign(each, { castShadow: true, receiveShadow: true }));
    root.add(object);
    return object;
  };
  const casters = Array.from({ length: boxes }, () => {
    const height = 1 + 4 * random();
    const box = place(new THREE.Mesh(cube, material), 80 * random() - 40, height / 2, -6 - 50 * random());
    box.scale.set(1 + 2 * random(), height, 1 + 2 * random());
    return box;
  });
  const sun = new THREE.DirectionalLight(0xffffff, 3);
  sun.position.set(30, 40, -10);
  sun.castShadow = true;
  const camera = new THREE.PerspectiveCamera(50, 16 / 9, 0.5, 80);
  camera.position.set(0, 9, 12);
  camera.lookAt(0, 0, -4);
  scene.add(root.add(ground, sun, sun.target, camera));
  const node = options && new ClipmapShadowNode(sun, { distance: 80, mapSize: 256, ...options });
  if (node) sun.shadow.shadowNode = node;
  return { scene, root, camera, sun, node, ground, casters, material, cube, place };
}

/** Compares the ground's pixels with rays traced to the sun, wherever a pixel and its neighbours agree. */
export function againstRays({ width, height }, { root, camera, sun, ground }, pixels) {
  const meshes = root.children.filter((child) => child.isMesh && child.visible);
  const toSun = sun.position.clone().sub(sun.target.position).normalize();
  const rays = new THREE.Raycaster();
  const shadowed = Array.from(pixels, (_, index) => {
    const ndc = {
      x: ((index % width) + 0.5) / (width / 2) - 1,
      y: 1 - (Math.floor(index / width) + 0.5) / (height / 2),
    };
    rays.setFromCamera(ndc, camera);
    const [hit] = rays.intersectObjects(meshes, false);
    if (hit?.object !== ground || hit.distance > 60) return null;
    rays.set(hit.point.addScaledVector(toSun, 0.01), toSun);
    return rays.intersectObjects(meshes, false).length > 0;
  });
  const verdict = { shadowed: 0, wrong: 0 };
  shadowed.forEach((truth, index) => {
    if (truth === null || [-width, -1, 1, width].some((step) => shadowed[index + step] !== truth)) return;
    if (truth) verdict.shadowed++;
    if (truth !== pixels[index] < 96) verdict.wrong++;
  });
  return verdict;
}

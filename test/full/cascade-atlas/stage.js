// Runs in the page: scenes whose sun is red, spot light green and point light blue, so one picture shows each term.
import * as THREE from 'three/webgpu';
import {
  CachedPointShadowNode,
  CachedSpotShadowNode,
  CascadeAtlasShadowNode,
  withoutShadows,
} from '../../../src/shadows/index.ts';
import { createRig, seeded } from '../../support/node-rig.js';

const CHANNELS = { sun: 0, spot: 1, point: 2 };
const NODES = { sun: CascadeAtlasShadowNode, spot: CachedSpotShadowNode, point: CachedPointShadowNode };

/** A rig whose `visibility` draws a frame and divides it, light by light, by one without shadows. */
export async function createViewer(options) {
  const rig = await createRig(options);
  const { readRgba: read, width, height } = rig;
  async function visibility(stage, draw = rig.draw) {
    draw(stage);
    const shaded = await read();
    withoutShadows(() => rig.draw(stage));
    const open = await read();
    const termOf = (channel) =>
      Array.from({ length: width * height }, (_, pixel) => {
        const at = 4 * pixel + channel;
        return open[at] < 20 ? Number.NaN : shaded[at] / open[at];
      });
    return Object.fromEntries(Object.keys(stage.lights).map((name) => [name, termOf(CHANNELS[name])]));
  }
  return { ...rig, visibility };
}

/** Open ground. `lights` maps 'sun', 'spot' or 'point' to that node's options; lengths are multiplied by `scale`. */
export function createStage(lights, { scale = 1, origin = [0, 0, 0], side = THREE.FrontSide } = {}) {
  const scene = new THREE.Scene();
  const root = new THREE.Group();
  root.position.fromArray(origin);
  const material = new THREE.MeshLambertNodeMaterial({ side });
  const ground = new THREE.Mesh(new THREE.PlaneGeometry(200 * scale, 200 * scale).rotateX(-Math.PI / 2), material);
  ground.receiveShadow = true;
  const camera = new THREE.PerspectiveCamera(50, 16 / 9, 0.2 * scale, 60 * scale);
  scene.add(root.add(ground, camera));

  const cube = new THREE.BoxGeometry();
  const stage = { scene, root, camera, ground, material, lights: {}, nodes: {}, records: [] };
  stage.addBox = (position, size) => {
    const box = Object.assign(new THREE.Mesh(cube, material), { castShadow: true, receiveShadow: true });
    box.position.fromArray(position).multiplyScalar(scale);
    box.scale.fromArray(size).multiplyScalar(scale);
    root.add(box);
    return box;
  };
  stage.look = (from, at) => {
    camera.position.fromArray(from).multiplyScalar(scale);
    camera.lookAt(new THREE.Vector3(...at).multiplyScalar(scale).add(root.position));
  };
  stage.look([0, 5, 8], [0, 0, -2]);

  const made = {
    sun: [new THREE.DirectionalLight(0xff0000, 3), [30, 40, -10]],
    spot: [new THREE.SpotLight(0x00ff00, 3, 0, 0.9, 0, 0), [-5, 9, -3]],
    point: [new THREE.PointLight(0x0000ff, 3, 0, 0), [1, 4, -1]],
  };
  for (const [name, options] of Object.entries(lights)) {
    const [light, position] = made[name];
    Object.assign(light, { name, castShadow: true }).position.fromArray(position).multiplyScalar(scale);
    root.add(light, light.target ?? new THREE.Group());
    const own = name === 'sun' ? { distance: 60 * scale } : {};
    const onRecord = (record) => stage.records.push(record);
    light.shadow.shadowNode = new NODES[name](light, { mapSize: 256, onRecord, ...own, ...options });
    stage.lights[name] = light;
    stage.nodes[name] = light.shadow.shadowNode;
  }
  return stage;
}

/** The same with boxes, out to the last cascade. */
export function createCourt(lights, options) {
  const stage = createStage(lights, options);
  const random = seeded(3);
  stage.boxes = Array.from({ length: 24 }, (_, index) => {
    const [spread, height] = [1 + index / 12, 1 + 1.5 * random()];
    const position = [spread * (12 * random() - 6), height / 2, 3 - 1.5 * index];
    return stage.addBox(position, [0.8 * spread, height, 0.8 * spread]);
  });
  return stage;
}

/** What each pixel shows of the ground, or null. */
export function groundPoints({ width, height }, { scene, root, camera, ground }) {
  scene.updateMatrixWorld();
  const meshes = root.children.filter((child) => child.isMesh);
  const rays = new THREE.Raycaster();
  // A copy with normal depth, since rays are cast wrongly through a reversed projection.
  const lens = Object.assign(camera.clone(), { _reversedDepth: false, coordinateSystem: THREE.WebGLCoordinateSystem });
  lens.updateProjectionMatrix();
  lens.matrixWorld.copy(camera.matrixWorld);
  return Array.from({ length: width * height }, (_, pixel) => {
    const [x, y] = [(pixel % width) + 0.5, Math.floor(pixel / width) + 0.5];
    rays.setFromCamera({ x: (2 * x) / width - 1, y: 1 - (2 * y) / height }, lens);
    const [hit] = rays.intersectObjects(meshes, false);
    return hit?.object === ground && hit.distance < 0.9 * camera.far ? hit.point : null;
  });
}

/** For each light: ground pixels in traced shadow, and those that disagree with the rays away from any edge. */
export function againstRays(viewer, stage, visibility) {
  const points = groundPoints(viewer, stage);
  const casters = stage.root.children.filter((child) => child.isMesh && child.castShadow);
  const rays = new THREE.Raycaster();
  const judge = ([name, light]) => {
    const place = light.getWorldPosition(new THREE.Vector3());
    const shadowed = points.map((point) => {
      if (!point) return null;
      const towards = place.clone().sub(name === 'sun' ? stage.root.position : point);
      rays.far = name === 'sun' ? Infinity : towards.length();
      rays.set(point, towards.normalize());
      return rays.intersectObjects(casters, false).length > 0;
    });
    const verdict = { shadowed: 0, wrong: 0 };
    shadowed.forEach((truth, pixel) => {
      const seen = visibility[name][pixel];
      const steps = [-viewer.width, -1, 1, viewer.width];
      if (truth === null || Number.isNaN(seen) || steps.some((step) => shadowed[pixel + step] !== truth)) return;
      if (truth) verdict.shadowed++;
      if (Math.abs(seen - (truth ? 0 : 1)) > 0.5) verdict.wrong++;
    });
    return [name, verdict];
  };
  return Object.fromEntries(Object.entries(stage.lights).map(judge));
}

export const changedPixels = (a, b, by = 0.1) => a.filter((value, pixel) => Math.abs(value - b[pixel]) > by).length;

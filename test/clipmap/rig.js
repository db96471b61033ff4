// Runs in the page: a renderer whose shadow passes are counted at the WebGPU API, and a small yard to draw.
import * as THREE from 'three/webgpu';
import { ClipmapShadowNode } from '../../src/shadows/index.ts';

export const gpu = { passes: 0, draws: 0, live: new Set() };

function after(prototype, name, hook) {
  const original = prototype[name];
  prototype[name] = function (...args) {
    const result = original.apply(this, args);
    hook(this, result, ...args);
    return result;
  };
}
const ofShadows = new WeakSet();
after(GPUDevice.prototype, 'createTexture', (_, made, { label }) => /shadow/i.test(label) && gpu.live.add(made));
after(GPUTexture.prototype, 'destroy', (texture) => gpu.live.delete(texture));
after(GPUTexture.prototype, 'createView', (texture, view) => gpu.live.has(texture) && ofShadows.add(view));
after(GPUCommandEncoder.prototype, 'beginRenderPass', (_, pass, { depthStencilAttachment }) => {
  if (!ofShadows.has(depthStencilAttachment?.view)) return;
  ofShadows.add(pass);
  gpu.passes++;
});
for (const draw of ['draw', 'drawIndexed']) {
  after(GPURenderPassEncoder.prototype, draw, (pass) => ofShadows.has(pass) && gpu.draws++);
}

export async function createRig({ reversed = false, width = 128, height = 72 } = {}) {
  const renderer = new THREE.WebGPURenderer({ reversedDepthBuffer: reversed });
  await renderer.init();
  renderer.shadowMap.enabled = true;
  const target = new THREE.RenderTarget(width, height);
  renderer.setRenderTarget(target);

  /** Draws one frame, and returns its shadow draws. */
  function draw({ scene, camera }) {
    const before = gpu.draws;
    renderer._nodes.nodeFrame.update();
    renderer.info.frame++;
    renderer.render(scene, camera);
    return gpu.draws - before;
  }
  /** The red channel of the last frame. */
  async function read() {
    const rgba = await renderer.readRenderTargetPixelsAsync(target, 0, 0, width, height);
    return rgba.filter((_, index) => index % 4 === 0);
  }
  function picture(world) {
    draw(world);
    return read();
  }
  return { renderer, draw, read, picture, width, height };
}

export const differing = (a, b, by = 24) => a.filter((value, index) => Math.abs(value - b[index]) > by).length;

export function seeded(seed) {
  let state = seed * 7919 + 13;
  return () => {
    state = (state * 16807) % 2147483647;
    return state / 2147483647;
  };
}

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

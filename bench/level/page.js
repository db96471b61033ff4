// Runs in the page: whole frames of the town, under each way of shadowing it.
import { CSMShadowNode } from 'three/addons/csm/CSMShadowNode.js';
import { SunLight } from 'three/addons/lights/SunLight.js';
import { SunLightNode } from 'three/addons/lights/SunLightNode.js';
import * as THREE from 'three/webgpu';
import { CascadeAtlasShadowNode, ClipmapShadowNode } from '../../src/shadows/index.ts';
import { turnSun } from '../nodes/costs.js';
import { createRig } from '../nodes/rig.js';
import { buildTown } from './town.js';

export { environment } from '../nodes/page.js';

const distance = 400;
const NODES = {
  csm: (sun) => new CSMShadowNode(sun, { cascades: 4, maxFar: distance }),
  clipmap: (sun) => new ClipmapShadowNode(sun, { distance }),
  atlas: (sun) => new CascadeAtlasShadowNode(sun, { distance }),
};

function createSun(kind) {
  SunLight.registerNode(SunLightNode);
  const sun = new (kind === 'sun' ? SunLight : THREE.DirectionalLight)(0xffffff, 2.5);
  sun.position.set(360, 480, 240);
  sun.castShadow = kind !== 'none';
  sun.shadow.mapSize.set(1024, 1024);
  sun.shadow.camera.far = kind === 'sun' ? distance : 1500;
  if (kind === 'sun' || kind === 'csm') sun.shadow.normalBias = 0.05;
  if (NODES[kind]) sun.shadow.shadowNode = NODES[kind](sun);
  return sun;
}

/** Each frame's milliseconds, from the start of `render()` until the GPU is done, and its CPU's share of that. */
export async function frameTimes({ kind, frames, width, height, forceWebGL, ...amounts }) {
  const rig = await createRig({ width, height, forceWebGL });
  const town = buildTown({ ...amounts, aspect: width / height });
  const sun = createSun(kind);
  town.scene.add(sun);
  const times = [];
  for (let frame = 0; frame < frames; frame++) {
    town.step(frame);
    turnSun({ sun });
    times.push(await rig.frame(town));
  }
  return times;
}

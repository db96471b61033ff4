// Runs in the page: what each way of shadowing the city costs.
import { MathUtils, Vector3 } from 'three/webgpu';
import { buildCity } from './city.js';
import { createRig, median } from './rig.js';

const WARM_UP_FRAMES = 12;
const STEADY_FRAMES = 40;
const RENDERS_PER_FRAME = 20;
const UP = new Vector3(0, 1, 0);

export const turnSun = ({ sun }) => sun.position.applyAxisAngle(UP, MathUtils.degToRad(0.01));

function fly({ camera, moving }, frame) {
  camera.position.z -= 10 / 60;
  for (const [index, mover] of moving.entries()) {
    const [angle, radius] = [(2 * Math.PI * index) / moving.length + frame / 120, 6 + 4 * (index % 4)];
    mover.position.set(radius * Math.cos(angle), 2 + (index % 3), camera.position.z - 45 + radius * Math.sin(angle));
  }
}

const STORIES = {
  rest: { step() {} },
  flight: { step: fly },
  movers: { step: fly, movers: 20 },
  sun: { step: turnSun },
  'sun, unmerged': { step: turnSun, geometry: 'unmerged' },
  wind: { step() {}, wind: true },
};

/** Draws into maps and the contact depth, and the mean frame's CPU time. */
export async function submission({ kind, story, frames, width, height }) {
  const { step, ...options } = STORIES[story];
  const rig = await createRig({ width, height });
  const city = buildCity({ kind, ...options, aspect: width / height });
  const seen = [];
  // Only a cache's frames differ from one another.
  if (kind === 'none' || kind === 'csm') frames = Math.min(frames, STEADY_FRAMES);
  for (let frame = 0; frame < WARM_UP_FRAMES + frames; frame++) {
    step(city, frame);
    seen.push(await rig.frame(city));
  }
  const kept = seen.slice(WARM_UP_FRAMES);
  const draws = kept.map((frame) => frame.draws);
  const meanOf = (values) => values.reduce((sum, value) => sum + value) / frames;
  return {
    meanDraws: meanOf(draws),
    worstDraws: Math.max(...draws),
    cpuMs: meanOf(kept.map((frame) => frame.cpuMs)),
  };
}

/** The GPU's time for one picture. A card that waits for the CPU lowers its clock, so this keeps it busy. */
export async function receiverMs({ frames, width, height, ...options }) {
  const rig = await createRig({ width, height });
  const city = buildCity({ ...options, geometry: 'instanced', aspect: width / height });
  for (const mover of city.moving) city.sun.shadow.shadowNode?.hint?.(mover, 'dynamic');
  fly(city, 0);
  for (let frame = 0; frame < 3; frame++) await rig.frame(city);
  // CSM's maps are frozen too, so that only receivers are timed.
  for (const { shadow } of city.sun.shadow.shadowNode?.lights ?? []) shadow.autoUpdate = false;
  const times = [];
  for (let frame = 0; frame < frames; frame++) times.push((await rig.frame(city, RENDERS_PER_FRAME)).wallMs);
  return median(times) / RENDERS_PER_FRAME;
}

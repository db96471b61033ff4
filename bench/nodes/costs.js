// Runs in the page: what each way of shadowing the city costs.
import { MathUtils, Vector3 } from 'three/webgpu';
import { buildCity } from './city.js';
import { createRig, median } from './rig.js';

const WARM_UP_FRAMES = 12;
const STEADY_FRAMES = 10;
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

const STORIES = { flight: { step: fly }, movers: { step: fly, movers: 20 }, sun: { step: turnSun } };

/** Draws into maps and the contact depth, in the mean frame. */
export async function meanDraws({ kind, story, frames, width, height }) {
  const { step, movers } = STORIES[story];
  const rig = await createRig({ width, height });
  const city = buildCity({ kind, movers, aspect: width / height });
  // Only a cache's frames differ from one another.
  const counted = kind === 'csm' ? Math.min(frames, STEADY_FRAMES) : frames;
  let draws = 0;
  for (let frame = -WARM_UP_FRAMES; frame < counted; frame++) {
    step(city, frame);
    const seen = await rig.frame(city);
    if (frame >= 0) draws += seen.draws;
  }
  return draws / counted;
}

/** The GPU's time for one picture. A card that waits for the CPU lowers its clock, so this keeps it busy. */
export async function receiverMs({ frames, width, height, ...options }) {
  const rig = await createRig({ width, height });
  const city = buildCity({ ...options, isInstanced: true, aspect: width / height });
  for (const mover of city.moving) city.sun.shadow.shadowNode?.hint?.(mover, 'dynamic');
  fly(city, 0);
  for (let frame = 0; frame < 3; frame++) await rig.frame(city);
  // CSM's maps are frozen too, so that only receivers are timed.
  for (const { shadow } of city.sun.shadow.shadowNode?.lights ?? []) shadow.autoUpdate = false;
  const times = [];
  for (let frame = 0; frame < frames; frame++) times.push((await rig.frame(city, RENDERS_PER_FRAME)).wallMs);
  return median(times) / RENDERS_PER_FRAME;
}

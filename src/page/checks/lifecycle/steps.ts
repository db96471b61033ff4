import type { Cycle } from '../../../model/evidence/lifecycle.ts';
import { liveResources } from '../../renderer/resources.ts';
import { forThisCheck } from '../../runtime/intercept.ts';
import type { Director } from '../../stage/director.ts';
import { type Pose, poseOf } from '../../three/camera-pin.ts';
import { bareObjectLike } from '../../three/scene-graph.ts';
import { observers } from '../tour/tour.ts';
import { bytesOf, type Growth, Ledger } from './ledger.ts';
import { LookAhead } from './look-ahead.ts';

/** A new target or map may be allocated a frame after the one that asks for it. */
const SETTLING_FRAMES = 2;

let ledger: Ledger;
let ahead: LookAhead | undefined;
let nextFrame = 0;
/** Objects that were made since the check began have this id or a higher one. */
let firstNewId = 0;
let poses: Pose[];
let firstBytes: [before: number, most: number];

/** Starts the ledger, in a page that is at its frame 0. */
export function takeOver(director: Director): void {
  Reflect.set(Error, 'stackTraceLimit', 50);
  forThisCheck(() => {
    ledger = new Ledger(director.probe);
  });
  nextFrame = 0;
  ahead = undefined;
  director.rasterise = 'nothing';
}

export function observe(director: Director): void {
  takeOver(director);
  nextFrame = director.plan.frames;
  firstNewId = bareObjectLike(director.camera).id;
  poses = [];
  observers.push({
    see({ leg, isLast }) {
      if (leg === 'warm-up' && isLast) firstBytes = [endLap(director), 0];
      if (leg !== 'path') return;
      poses.push(poseOf(director.camera));
      firstBytes[1] = Math.max(firstBytes[1], bytesOf(liveResources));
      if (isLast) endLap(director);
    },
  });
}

export const firstLap = ({ stage }: Director): { peakBytes: number[]; canRecreate: boolean } => ({
  peakBytes: firstBytes,
  canRecreate: stage.recreate !== undefined,
});

/**
 * Time runs on, but after the first lap the camera flies the same path back and forth: what three allocates for
 * objects as they first come into view then stops, and only a leak goes on.
 */
async function traceFrame(director: Director): Promise<void> {
  const { frames } = director.plan;
  const frame = nextFrame++;
  ahead = undefined;
  const along = frame % (2 * frames);
  await director.frame(frame, { pose: poses[along < frames ? along : 2 * frames - 1 - along] });
}

async function settle(director: Director): Promise<void> {
  for (let repeat = 0; repeat < SETTLING_FRAMES; repeat++) await director.frame(nextFrame, 'path');
}

async function resizeAndBack(director: Director): Promise<void> {
  const { width, height } = director.plan.target;
  for (const scale of [0.75, 1]) {
    await director.stage.resize(Math.ceil(width * scale), Math.ceil(height * scale));
    await settle(director);
  }
}

async function recreate(director: Director): Promise<void> {
  await director.stage.recreate?.();
  director.restart();
  nextFrame = 0;
  await settle(director);
}

const TURNS: Record<Cycle, (director: Director) => Promise<void>> = {
  trace: traceFrame,
  resize: resizeAndBack,
  recreate,
};

/** Runs one frame of the trace, or one whole cycle of the others. Returns the bytes alive after it. */
export async function turn(director: Director, loop: Cycle): Promise<number> {
  await TURNS[loop](director);
  return bytesOf(liveResources);
}

/** Notes what is alive at the end of a lap. */
export function endLap({ stage }: Director): number {
  ledger.takeStock(stage.scene, firstNewId);
  return bytesOf(liveResources);
}

/** Minutes bring new things into the scene and into view, so what it still holds is left out of this stock. */
export async function lookAhead(director: Director, seconds: number): Promise<number> {
  ahead ??= new LookAhead(director, nextFrame, { pose: poseOf(director.camera) });
  await ahead.pass(seconds);
  ledger.takeStock(director.stage.scene, ahead.firstNewId, true);
  return bytesOf(liveResources);
}

export const growth = (_: Director, laps: number, stride?: number): Growth[] => ledger.growthOver(laps, stride);

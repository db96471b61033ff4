import type { InstancedMesh } from 'three/webgpu';
import type { Stretch, Taken, TruthStop } from '../../../model/evidence/truth-sample.ts';
import type { LaterFrame, NamedAim, SceneSize } from '../../../model/protocol/calls.ts';
import { threshold } from '../../../model/thresholds.ts';
import type { CasterVertices } from '../../renderer/caster-geometry.ts';
import { freePostponed, postponeFrees } from '../../renderer/postponed-frees.ts';
import { showsSurfaces } from '../../renderer/read-surface.ts';
import {
  areShadowsHeld,
  callBegun,
  callEnded,
  drawsWorld,
  dropCalls,
  type RenderCall,
} from '../../renderer/render-calls.ts';
import { clockMs, realNow } from '../../runtime/clock.ts';
import { PageProblem } from '../../runtime/page-problem.ts';
import { UnreadMaps } from '../../shortcuts/unread-maps.ts';
import type { Aim, Director } from '../../stage/director.ts';
import { backdropOf, observeFrame, readPicture } from '../../stage/observe.ts';
import { heldOutViews, orbitViews } from '../../stage/orbit.ts';
import type { Pose } from '../../three/camera-pin.ts';
import { castersOf } from '../../three/scene-graph.ts';
import { FramePicker } from './frame-picker.ts';
import { shadowHistory } from './shadow-history.ts';
import { type Sampled, takeSample } from './take-sample.ts';

const SETTLING_FRAMES = threshold('truth.settlingFrames');
/** Node hears how far a walk has come at least this often. */
const STRETCH_MS = 500;
/** Instances mostly stand still, and cost less to move. */
const INSTANCES_AN_OBJECT = 10;

/** Of the last sample, if it has cut-outs. */
let cutOuts: CasterVertices | undefined;
let picker: FramePicker;
let beganAtMs: number | undefined;
let maps: UnreadMaps;
let furtherViews: Record<string, Pose>;

const aimOf = (aim: NamedAim): Aim =>
  typeof aim === 'object' && Object.hasOwn(furtherViews, aim.view) ? { pose: furtherViews[aim.view] } : aim;

/** Returns the names of the further views that a user can reach, unless the config chooses the views. */
export function begin(director: Director, skipsMaps: boolean): string[] {
  const { camera, orbit } = director.stage;
  picker = new FramePicker(shadowHistory());
  beganAtMs = clockMs();
  maps = new UnreadMaps(director, skipsMaps);
  furtherViews = orbit && Object.keys(director.plan.views).length === 0 ? orbitViews(camera, orbit) : {};
  if (director.plan.hasHeldOutViews) Object.assign(furtherViews, heldOutViews(camera, orbit));
  return Object.keys(furtherViews);
}

export function resume(director: Director, skipsMaps: boolean): number {
  // A fresh page stands in for one that has lost a map, which this one would lose too.
  if (beganAtMs === undefined) begin(director, false);
  else maps = new UnreadMaps(director, skipsMaps);
  return Math.round(((clockMs() - Number(beganAtMs)) / 1000) * director.plan.target.refreshHz);
}

/** Renders a frame, and samples it if `isWanted` says so as its main call ends. */
async function render(
  director: Director,
  frame: number,
  aim: NamedAim,
  isWanted: (call: RenderCall) => boolean,
): Promise<Taken> {
  // Post-processing turns the renderer's tone mapping off while it draws.
  const { toneMapping, toneMappingExposure } = director.stage.renderer;
  const all: (Sampled | null)[] = [];
  /** A scene in a portal reaches the canvas only through a later call. */
  let isOnCanvas = true;
  const taken = await observeFrame(director, frame, aimOf(aim), async (call) => {
    if (!isWanted(call)) return null;
    picker.noteSample(call);
    // The sample replays the call's draws after the frame, so no later view, such as a minimap, may change their uniforms.
    dropCalls((later) => {
      const isDropped = later.role === 'picture' && drawsWorld(later) && !director.isMainCall(later);
      isOnCanvas &&= !(isDropped && call.target && !later.target && later.scene !== call.scene);
      return isDropped;
    });
    if (!showsSurfaces(call)) return null;
    postponeFrees();
    const sampled = await takeSample(call, shadowHistory(), { toneMapping, toneMappingExposure });
    all.push(sampled);
    return sampled;
  })
    .catch((error) => {
      release();
      throw error;
    })
    .finally(() => dropCalls(null));
  for (const sampled of all) if (sampled !== taken) sampled?.geometry.dispose();
  if (!taken) {
    release();
    return null;
  }
  const picture =
    isOnCanvas && director.rasterise === 'all'
      ? await readPicture(director, backdropOf(director.stage.renderer.domElement)).catch(() => undefined)
      : undefined;
  const { keyboard, scene } = director.stage;
  const mayMove = keyboard?.isWatched() || castersOf(scene).some((caster) => 'skeleton' in caster);
  const sample = { ...taken.finish(), picture, mayMove };
  const hasCutOuts = sample.geometry.draws.some(({ opacity }) => opacity === 'shader');
  cutOuts = taken.geometry;
  if (!hasCutOuts) release();
  return { sample, hasCutOuts };
}

/** Null if the camera sees nothing, as it may at some point of a path. */
export async function sample(director: Director, frame: number, aim: NamedAim): Promise<Taken> {
  return maps.during('all', () => render(director, frame, aim, () => true));
}

/** Runs a frame with as little rasterised as may be. */
async function pass(
  director: Director,
  frame: number,
  aim: NamedAim,
  hear?: (call: RenderCall) => void,
): Promise<void> {
  const stop = onMainCall(director, callEnded, (call) => hear?.(call));
  await maps.during('least', () => director.frame(frame, aimOf(aim))).finally(stop);
}

const onMainCall = (director: Director, signal: typeof callBegun, hear: (call: RenderCall) => void): (() => void) =>
  signal.listen((call) => !areShadowsHeld() && director.isMainCall(call) && hear(call));

export async function warmUp(director: Director, frame: number, aim: NamedAim): Promise<void> {
  for (let repeat = 0; repeat < director.plan.warmupFrames; repeat++) await pass(director, frame, aim);
}

/** A scene may leave some frames undrawn. */
function unlessBlank(error: unknown): null {
  if (error instanceof PageProblem && error.kind === 'blank') return null;
  throw error;
}

/** Runs a frame of the path, and samples it if something in it casts doubt on the shadows. */
async function watchFrame(director: Director, { frame, isDue }: TruthStop): Promise<Taken> {
  if (isDue && picker.hasChangedSinceSample) return sample(director, frame, 'path');
  let needsSample = false;
  const stop = onMainCall(director, callBegun, ({ scene }) => {
    if (!picker.hasCasterJumped(scene)) return;
    needsSample = true;
    director.rasterise = 'all';
  });
  const isWanted = (call: RenderCall): boolean => {
    needsSample = picker.needsSample(call, false) || needsSample;
    return needsSample && director.rasterise !== 'nothing';
  };
  const taken = await maps
    .during('least', () => render(director, frame, 'path', isWanted).catch(unlessBlank))
    .finally(stop);
  // Maps that are drawn anew in every frame show the same when the frame is drawn again.
  return taken ?? (needsSample ? sample(director, frame, 'path') : null);
}

/** Runs frames of the path until one gives a sample, or for a moment. */
export async function watch(director: Director, stops: TruthStop[]): Promise<Stretch<Taken>> {
  const startMs = realNow();
  for (let count = 1; ; count++) {
    const passedMs = realNow() - startMs;
    const found = await watchFrame(director, stops[count - 1]);
    if (found || count === stops.length || passedMs > STRETCH_MS) return { count, found, passedMs };
  }
}

/** Plays on to a later frame, or for `leftMs` of real time, and says whether the scene there deserves a sample. */
export async function playTo(director: Director, goal: number, leftMs: number): Promise<LaterFrame> {
  const startMs = realNow();
  const frame = await director.playTo(goal, 'path', startMs + leftMs);
  const playedMs = realNow() - startMs;
  let needsSample = false;
  let daylight: number[] = [];
  await pass(director, frame, 'path', (call) => {
    daylight = picker.daylightIn(call);
    needsSample ||= picker.needsSample(call, true);
  }).catch((error) => {
    if (!director.stage.followApp?.()) throw error;
    director.restart();
    needsSample = true;
  });
  const { casters } = size(director);
  return { frame, playedMs, needsSample, hasChanged: picker.hasChangedSinceSample, casters, daylight };
}

/** Runs the frames that maps need to catch up after undrawn ones, and returns the next. */
export async function settle(director: Director, frame: number): Promise<number> {
  const frames = maps.areRedrawn ? 1 : SETTLING_FRAMES;
  for (let step = 1; step <= frames; step++) await pass(director, frame + step, 'path');
  return frame + frames + 1;
}

export function size({ stage: { scene } }: Director): SceneSize {
  let objects = 0;
  scene.traverse((object) => {
    objects += 'instanceMatrix' in object ? 1 + (object as InstancedMesh).count / INSTANCES_AN_OBJECT : 1;
  });
  return { casters: castersOf(scene).length, objects };
}

export const screensToScroll = ({ stage }: Director): number => stage.scrolling?.screens() ?? 0;

export const scrollTo = async ({ stage }: Director, screens: number): Promise<boolean> =>
  (await stage.scrolling?.to(screens)) ?? false;

export const areMapsRedrawn = (): boolean => maps.areRedrawn;

export const hasLostMaps = (): boolean => maps.hasLostMaps;

export const opacities = (_: Director, questions: Uint32Array): Promise<Float32Array> =>
  (cutOuts as CasterVertices).opacities(questions);

export function release(): void {
  cutOuts?.dispose();
  cutOuts = undefined;
  freePostponed();
}

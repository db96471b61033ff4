import type { Stretch, Taken, TruthStop } from '../../../model/evidence/truth-sample.ts';
import type { Haste, NamedAim } from '../../../model/protocol/calls.ts';
import { threshold } from '../../../model/thresholds.ts';
import type { CasterVertices } from '../../renderer/caster-geometry.ts';
import { showsSurfaces } from '../../renderer/read-surface.ts';
import {
  areShadowsHeld,
  callBegun,
  callEnded,
  drawsWorld,
  dropCalls,
  type RenderCall,
} from '../../renderer/render-calls.ts';
import { realNow } from '../../runtime/clock.ts';
import { PageProblem } from '../../runtime/page-problem.ts';
import type { Aim, Director } from '../../stage/director.ts';
import { backdropOf, observeFrame, readPicture } from '../../stage/observe.ts';
import { heldOutViews, orbitViews } from '../../stage/orbit.ts';
import type { Pose } from '../../three/camera-pin.ts';
import { Lookout } from './lookout.ts';
import { MapKeeper } from './map-keeper.ts';
import { Repeats } from './repeats.ts';
import { shadowHistory } from './shadow-history.ts';
import { type Sampled, takeSample } from './take-sample.ts';

const SETTLING_FRAMES = threshold('truth.settlingFrames');
/** Questions about cut-outs wait for a stretch to end. */
const STRETCH_MS = 100;

/** By id: the cut-outs of samples that are still being examined, and whether the page goes on meanwhile. */
const kept = new Map<number, { geometry: CasterVertices; outlastFrame: boolean }>();
let lastId = 0;
let runsAhead = false;
let repeats: Repeats;
let lookout: Lookout;
let maps: MapKeeper;
let furtherViews: Record<string, Pose>;

const aimOf = (aim: NamedAim): Aim =>
  typeof aim === 'object' && Object.hasOwn(furtherViews, aim.view) ? { pose: furtherViews[aim.view] } : aim;

/** Returns the names of the further views that a user can reach, unless the config chooses the views. */
export function begin(director: Director, haste: Haste): string[] {
  const { camera, orbit } = director.stage;
  lookout = new Lookout(shadowHistory());
  maps = new MapKeeper(director, haste.skipsMaps);
  runsAhead = haste.runsAhead;
  repeats = new Repeats();
  furtherViews = orbit && Object.keys(director.plan.views).length === 0 ? orbitViews(camera, orbit) : {};
  if (director.plan.hasHeldOutViews) Object.assign(furtherViews, heldOutViews(camera, orbit));
  return Object.keys(furtherViews);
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
  const taken = await observeFrame(director, frame, aimOf(aim), async (call) => {
    if (!isWanted(call)) return null;
    lookout.noteSample(call);
    // The sample replays the call's draws after the frame, so no later view, such as a minimap, may change their uniforms.
    dropCalls((later) => later.role === 'picture' && drawsWorld(later) && !director.isMainCall(later));
    if (!showsSurfaces(call)) return null;
    const sampled = await takeSample(call, shadowHistory(), { toneMapping, toneMappingExposure });
    all.push(sampled);
    return sampled;
  }).finally(() => dropCalls(null));
  const isRepeat = taken?.readings && repeats.isRepeat(taken.readings);
  for (const sampled of all) if (isRepeat || sampled !== taken) sampled?.geometry.dispose();
  if (!taken || isRepeat) return taken && 'repeat';
  const picture =
    director.rasterise === 'all'
      ? await readPicture(director, backdropOf(director.stage.renderer.domElement)).catch(() => undefined)
      : undefined;
  const { geometry } = taken;
  const sample = { ...taken.finish(), picture };
  if (!sample.geometry.draws.some(({ opacity }) => opacity === 'shader')) {
    geometry.dispose();
    return { sample };
  }
  const outlastFrame = runsAhead && geometry.outlastsFrame();
  kept.set(++lastId, { geometry, outlastFrame });
  return { sample, cutOuts: { id: lastId, outlastFrame } };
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
  if (isDue && lookout.hasNews) return sample(director, frame, 'path');
  let isDoubtful = false;
  const stop = onMainCall(director, callBegun, ({ scene }) => {
    if (!lookout.seesJump(scene)) return;
    isDoubtful = true;
    director.rasterise = 'all';
  });
  const isWanted = (call: RenderCall): boolean => {
    isDoubtful = lookout.seesDoubt(call, false) || isDoubtful;
    return isDoubtful && director.rasterise !== 'nothing';
  };
  const taken = await maps
    .during('least', () => render(director, frame, 'path', isWanted).catch(unlessBlank))
    .finally(stop);
  // Maps that are drawn anew in every frame show the same when the frame is drawn again.
  return taken ?? (isDoubtful ? sample(director, frame, 'path') : null);
}

/** Sets the clock forward to a later frame, and says whether the scene there deserves a sample. */
async function leapTo(director: Director, { frame, isDue }: TruthStop): Promise<boolean> {
  let isDoubtful = false;
  await pass(director, frame, 'free', (call) => {
    isDoubtful ||= lookout.seesDoubt(call, true);
  });
  return isDoubtful || (isDue && lookout.hasNews);
}

const inStretches =
  <Found>(run: (director: Director, stop: TruthStop) => Promise<Found>) =>
  async (director: Director, stops: TruthStop[]): Promise<Stretch<Found>> => {
    const startMs = realNow();
    for (let count = 1; ; count++) {
      const passedMs = realNow() - startMs;
      const found = await run(director, stops[count - 1]);
      if (found || count === stops.length || passedMs > STRETCH_MS) return { count, found, passedMs };
    }
  };

export const watch = inStretches(watchFrame);
export const leap = inStretches(leapTo);

/** Runs the frames after a leap that maps need to catch up with it, and returns the next. */
export async function settle(director: Director, frame: number): Promise<number> {
  const frames = maps.areRedrawn ? 1 : SETTLING_FRAMES;
  for (let step = 1; step <= frames; step++) await pass(director, frame + step, 'free');
  return frame + frames + 1;
}

export const drawsPerFrame = (): number => 1 + shadowHistory().casters.pasts.size;

export const hasLostMaps = (): boolean => maps.hasLostMaps;

export async function opacities(_: Director, id: number, questions: Uint32Array): Promise<Float32Array | null> {
  const { geometry, outlastFrame } = kept.get(id) as NonNullable<ReturnType<typeof kept.get>>;
  const isLost = (): boolean => outlastFrame && !geometry.outlastsFrame();
  const answers = isLost() ? null : await geometry.opacities(questions);
  // That a copy has failed is known only once the GPU has come to it.
  return isLost() ? null : answers;
}

export function release(_: Director, id: number): void {
  kept.get(id)?.geometry.dispose();
  kept.delete(id);
}

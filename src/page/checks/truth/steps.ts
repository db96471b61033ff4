import type { TruthSample } from '../../../model/evidence/truth-sample.ts';
import { Surface } from '../../../model/geometry/surface.ts';
import type { CasterVertices } from '../../renderer/caster-geometry.ts';
import { showsSurfaces } from '../../renderer/read-surface.ts';
import { dropCalls } from '../../renderer/render-calls.ts';
import type { Aim, Director } from '../../stage/director.ts';
import { observeFrame } from '../../stage/observe.ts';
import { shadowHistory } from './shadow-history.ts';
import { takeSample } from './take-sample.ts';

let geometry: CasterVertices | undefined;

export async function warmUp(director: Director, aim: Aim): Promise<void> {
  director.rasterise = 'shadows';
  await director.warmUp(aim);
}

export const advance = (director: Director, frame: number): Promise<void> => director.frame(frame, 'path');

export const framesBehind = (): number => shadowHistory().framesBehind;

/** Null if the camera sees nothing, as it may at some point of a path. */
export async function sample(director: Director, frame: number, aim: Aim): Promise<TruthSample | null> {
  geometry?.dispose();
  const taken = await observeFrame(director, frame, aim, async (call) => {
    // The sample replays the call's draws after the frame, so no later view, such as a minimap, may change their uniforms.
    dropCalls((later) => later.role === 'picture' && later.scene.isScene && !director.isMainCall(later));
    return showsSurfaces(call) ? takeSample(call, shadowHistory()) : null;
  }).finally(() => dropCalls(null));
  geometry = taken?.geometry;
  return taken && !new Surface(taken.sample.surface).isEmpty ? taken.sample : null;
}

/** About the last sample; no frame may have run since. */
export const opacities = (_: Director, questions: Uint32Array): Promise<Float32Array> =>
  (geometry as CasterVertices).opacities(questions);

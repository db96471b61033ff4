import type { Moment } from '../../../model/evidence/rules.ts';
import { readSurface } from '../../renderer/read-surface.ts';
import type { Aim, Director } from '../../stage/director.ts';
import { observeFrame } from '../../stage/observe.ts';
import type { ShadowLight } from '../../three/internals.ts';
import { shadowLightsOf } from '../../three/scene-graph.ts';
import { coverageOf, type SampledPicture, samplePicture } from './coverage.ts';
import { lightFacts } from './light-facts.ts';
import { meshFacts } from './mesh-facts.ts';
import { builtNodeOf } from './stock-nodes.ts';

/** Only CSM and reversed depth have traps that depend on where the picture's receivers are. */
function needsCoverage(light: ShadowLight, { probe, camera }: Director): boolean {
  const { node, csm, tile } = builtNodeOf(light);
  if (csm) return csm.camera === camera;
  // A light with a range ends where its map does, and a SunLight fits its own depth.
  const isOpenEnded = light.target !== undefined && !Reflect.get(light, 'distance');
  return probe.isDepthReversed && isOpenEnded && Boolean(tile ?? node?.isShadowNode);
}

/** The scene as it stands. */
export function readMoment(director: Director, frame: number, view?: string, picture?: SampledPicture): Moment {
  const { scene } = director.stage;
  const lights = shadowLightsOf(scene).map((light) => ({
    ...lightFacts(light, director),
    coverage: picture && needsCoverage(light, director) ? coverageOf(light, scene, picture) : undefined,
  }));
  return { view, frame, lights, meshes: meshFacts(scene) };
}

/** The scene after `frame`, which has just been drawn. Where the picture matters, it is drawn again and sampled. */
export async function captureMoment(director: Director, frame: number, view?: string): Promise<Moment> {
  if (!shadowLightsOf(director.stage.scene).some((light) => needsCoverage(light, director))) {
    return readMoment(director, frame, view);
  }
  const aim: Aim = view === undefined ? 'path' : { view };
  const reading = await observeFrame(director, frame, aim, (call) => readSurface(call, []));
  return readMoment(director, frame, view, samplePicture(reading));
}

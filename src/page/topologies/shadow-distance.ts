import { type Camera, type DirectionalLight, type PerspectiveCamera, Vector3 } from 'three/webgpu';
import { authoredQuantity, derivedQuantity } from '../../model/result/quantity.ts';
import { probeHost } from '../stage/stage.ts';
import { poseOf } from '../three/camera-pin.ts';
import { measureScene, type SceneBounds, shadowedBox } from './scene-bounds.ts';
import type { TopologyContext } from './topology.ts';

/** A change of distance resizes every texel, so there is room for the camera to move before the next one. */
const HEADROOM = 1.2;
/** A move of this share of the distance within one frame is a cut to another view. */
const CUT_SHARE = 0.05;

const eyeOf = (camera: Camera): Vector3 => poseOf(camera).position;

/** How far from `eye` the farthest point lies on which a shadow can fall. */
function reachMetres(bounds: SceneBounds, eye: Vector3): number {
  const { min, max } = shadowedBox(bounds);
  return max.sub(eye).max(min.sub(eye).negate()).length();
}

/** The plan's distance, else the one that covers `reach`. The first of a case is recorded. */
function distanceFor({ plan, log }: TopologyContext, reach: number, cameraFar: number): number {
  const distance = plan.distance ?? Math.min(cameraFar, HEADROOM * reach);
  const inputs = { cameraFar, headroom: HEADROOM, reach };
  log.numbers['topology.distance'] ??=
    plan.distance === undefined
      ? derivedQuantity(distance, 'm', 'the farthest shadow in sight', 'min(cameraFar, headroom * reach)', inputs)
      : authoredQuantity(distance, 'm', 'the config');
  return distance;
}

/**
 * The view depth that cascades must cover: as far as the camera can see a shadow. It holds steady until the camera
 * cuts to another view or a shadow comes to lie beyond it. Call the result each frame.
 */
export function followedDistance(context: TopologyContext): (bounds: SceneBounds, camera: Camera) => number {
  const lastEye = new Vector3();
  let held = 0;
  return (bounds, camera) => {
    const { near, far } = camera as PerspectiveCamera;
    const eye = eyeOf(camera);
    const reach = Math.max(reachMetres(bounds, eye), 2 * near);
    if (reach > HEADROOM * held || eye.distanceTo(lastEye) > CUT_SHARE * held) held = reach;
    lastEye.copy(eye);
    return distanceFor(context, held, far);
  };
}

/** For a node whose distance is set once: as far as a shadow can be seen from any of the case's views or its path. */
export function fixedDistance(context: TopologyContext, sun: DirectionalLight): number {
  const { scene, camera, cameras = {} } = context.built;
  const { views, path = [] } = probeHost().options.plan;
  const lenses = [camera, ...Object.values(cameras)] as PerspectiveCamera[];
  const poses = [...Object.values(views), ...path].filter((view) => 'position' in view);
  const eyes = [...lenses.map(eyeOf), ...poses.map(({ position }) => new Vector3(...position))];
  const bounds = measureScene(scene, sun);
  const reach = Math.max(...eyes.map((eye) => reachMetres(bounds, eye)));
  return distanceFor(context, reach, Math.max(...lenses.map(({ far }) => far)));
}

/** What engines give a map that follows the camera, in metres. */
const NEARBY_METRES = 50;

/** For a map that follows the camera: a stretch beyond the nearest shadow, and no further than the farthest. */
export function nearbyDistance(context: TopologyContext, sun: DirectionalLight): number {
  const { plan, log, built } = context;
  if (plan.distance !== undefined) return distanceFor(context, plan.distance, plan.distance);
  const bounds = measureScene(built.scene, sun);
  const eye = eyeOf(built.camera);
  const farthest = Math.min(HEADROOM * reachMetres(bounds, eye), (built.camera as PerspectiveCamera).far);
  const inputs = { nearest: shadowedBox(bounds).distanceToPoint(eye), stretch: NEARBY_METRES, farthest };
  const distance = Math.min(farthest, inputs.nearest + NEARBY_METRES);
  const formula = 'min(farthest, nearest + stretch)';
  log.numbers['topology.distance'] = derivedQuantity(distance, 'm', 'the nearest shadows', formula, inputs);
  return distance;
}

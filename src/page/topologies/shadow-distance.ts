import { type PerspectiveCamera, Vector3 } from 'three/webgpu';
import { authoredQuantity, derivedQuantity } from '../../model/quantity.ts';
import { type SceneBounds, shadowedBox } from './scene-bounds.ts';
import type { TopologyContext } from './topology.ts';

/** A change of distance resizes every texel, so there is room for the camera to move before the next one. */
const HEADROOM = 1.2;
/** A move of this share of the distance within one frame is a cut to another view. */
const CUT_SHARE = 0.05;

/** How far from `eye` the farthest point lies on which a shadow can fall. */
function reachMetres(bounds: SceneBounds, eye: Vector3): number {
  const { min, max } = shadowedBox(bounds);
  return max.sub(eye).max(min.sub(eye).negate()).length();
}

/**
 * The view depth that cascades must cover: the plan's, else as far as the camera can see a shadow. It holds steady
 * until the camera cuts to another view or a shadow comes to lie beyond it. Call the result each frame.
 */
export function shadowDistance({ plan, built, log }: TopologyContext): (bounds: SceneBounds) => number {
  const { distance: authored } = plan;
  if (authored !== undefined) {
    log.numbers['topology.distance'] = authoredQuantity(authored, 'm', 'the config');
    return () => authored;
  }
  const camera = built.camera as PerspectiveCamera;
  const lastEye = new Vector3();
  let covered = 0;
  return (bounds) => {
    const eye = camera.getWorldPosition(new Vector3());
    const reach = Math.max(reachMetres(bounds, eye), 2 * camera.near);
    if (reach > covered || eye.distanceTo(lastEye) > CUT_SHARE * covered) covered = HEADROOM * reach;
    lastEye.copy(eye);
    const distance = Math.min(camera.far, covered);
    log.numbers['topology.distance'] ??= derivedQuantity(
      distance,
      'm',
      'the farthest shadow from the first view',
      'min(cameraFar, headroom * reach)',
      { cameraFar: camera.far, headroom: HEADROOM, reach },
    );
    return distance;
  };
}

import { type Box3, type Camera, Line3, Sphere, Vector3 } from 'three/webgpu';
import { sliceInView } from '../core/view-slice.ts';
import { servesSpheres } from './layout.ts';

/** Whether a box can shade a point of the picture that lies outside the sphere of one reach, and inside that of another. */
export type ShadesBetween = (boxWorld: Box3, fromMetres: number, toMetres: number) => boolean;

/** Allows for a map that lags behind the sun, and for one that is sampled a frame or two after its camera has moved on. */
const MARGIN_PER_METRE = 0.03;
/** The corners of a frustum's face, clockwise as the camera sees them. */
const CLOCKWISE = [0, 2, 3, 1, 0];

const [ball, axis, middle, nearest] = [new Sphere(), new Line3(), new Vector3(), new Vector3()];

/** Takes a shadow for a capsule, from its caster to where it leaves the frustum. Undefined if the camera's levels are no spheres. */
export function shadesBetween(camera: Camera, lightTravel: Vector3): ShadesBetween | undefined {
  if (!servesSpheres(camera) || 'isArrayCamera' in camera) return undefined;
  const { corners, centre, radius } = sliceInView(camera, 0, 1);
  const inwards = [0, 1, 2, 3].map((side) => {
    const normal = corners[4 + CLOCKWISE[side]].clone().cross(corners[4 + CLOCKWISE[side + 1]]);
    return normal.multiplyScalar(normal.dot(centre)).normalize();
  });
  const travel = lightTravel.clone().transformDirection(camera.matrixWorldInverse);
  return (boxWorld, fromMetres, toMetres) => {
    const { center: caster } = boxWorld.getBoundingSphere(ball).applyMatrix4(camera.matrixWorldInverse);
    const girth = ball.radius + MARGIN_PER_METRE * caster.length();
    if (!Number.isFinite(girth)) return true;
    let [enters, leaves] = [0, caster.length() + 2 * radius * toMetres + girth];
    for (const normal of inwards) {
      const [height, rate] = [normal.dot(caster) + girth, normal.dot(travel)];
      if (rate > 0) enters = Math.max(enters, -height / rate);
      else leaves = Math.min(leaves, height / Math.abs(rate));
    }
    if (enters >= leaves) return false;
    const { start, end } = axis.set(caster, caster);
    start.addScaledVector(travel, enters);
    end.addScaledVector(travel, leaves);
    middle.copy(centre).multiplyScalar(toMetres);
    if (axis.closestPointToPoint(middle, true, nearest).distanceTo(middle) > radius * toMetres + girth) return false;
    middle.copy(centre).multiplyScalar(fromMetres);
    return Math.max(start.distanceTo(middle), end.distanceTo(middle)) + girth > radius * fromMetres;
  };
}

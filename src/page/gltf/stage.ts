import {
  type Box3,
  type Camera,
  CircleGeometry,
  MathUtils,
  Mesh,
  MeshLambertNodeMaterial,
  type Object3D,
  PerspectiveCamera,
  Raycaster,
  Vector3,
} from 'three/webgpu';
import { derivedQuantity } from '../../model/quantity.ts';
import type { SetupLog } from '../harness/scene-module.ts';

const FOV_DEGREES = 35;
const TO_CAMERA = new Vector3().setFromSphericalCoords(1, MathUtils.degToRad(58), MathUtils.degToRad(30));
/** The gap under the model, as a share of its diagonal: a floor of its own must not fight with the ground. */
const GROUND_GAP = 0.001;

/** A model has a ground if one flat mesh lies at its foot and reaches well beyond everything else. */
function hasGround(model: Object3D, bounds: Box3): boolean {
  const size = bounds.getSize(new Vector3());
  if (Math.min(size.x, size.z) < 4 * size.y) return false;
  const probe = new Raycaster(new Vector3(), new Vector3(0, -1, 0));
  return [0.02, 0.98].every((x) =>
    [0.02, 0.98].every((z) => {
      probe.ray.origin.set(x, 2, z).multiply(size).add(bounds.min);
      const hit = probe.intersectObject(model).find(({ object }) => (object as Mesh).isMesh);
      const corners = (hit?.object as Mesh | undefined)?.geometry.attributes.position.count ?? Infinity;
      return corners <= 24;
    }),
  );
}

/** A disc under the model to take its shadow, unless the file has a ground. */
export function deriveGround(model: Object3D, bounds: Box3, log: SetupLog): Mesh | undefined {
  if (hasGround(model, bounds)) return undefined;
  const diagonal = bounds.min.distanceTo(bounds.max);
  const ground = new Mesh(
    new CircleGeometry(2 * diagonal, 64).rotateX(-Math.PI / 2),
    new MeshLambertNodeMaterial({ color: 0xc9c3b6 }),
  );
  ground.name = 'ground';
  ground.receiveShadow = true;
  bounds.getCenter(ground.position).setY(bounds.min.y - GROUND_GAP * diagonal);
  log.notes.push('The file has no ground: added one under the model.');
  log.numbers['gltf.groundRadius'] = derivedQuantity(2 * diagonal, 'm', "the model's bounds", '2 * diagonal', {
    diagonal,
  });
  return ground;
}

/** A three-quarter view from above, as near as it can be with all of `bounds` in the picture. */
export function deriveCamera(bounds: Box3, aspect: number, log: SetupLog): Camera {
  const diagonal = bounds.min.distanceTo(bounds.max);
  const camera = new PerspectiveCamera(FOV_DEGREES, aspect, diagonal / 100, diagonal * 20);
  camera.position.copy(TO_CAMERA);
  camera.lookAt(0, 0, 0);
  const toView = camera.quaternion.clone().invert();
  const half = bounds.getSize(new Vector3()).multiplyScalar(0.5);
  const slope = Math.tan(MathUtils.degToRad(FOV_DEGREES / 2));
  let distance = 0;
  for (let corner = 0; corner < 8; corner++) {
    const signs = new Vector3(corner & 1 ? 1 : -1, corner & 2 ? 1 : -1, corner & 4 ? 1 : -1);
    const { x, y, z } = signs.multiply(half).applyQuaternion(toView);
    distance = Math.max(distance, z + Math.max(Math.abs(y), Math.abs(x) / aspect) / slope);
  }
  bounds.getCenter(camera.position).addScaledVector(TO_CAMERA, distance);
  log.notes.push(`The file has no camera: framed the model, ${diagonal.toPrecision(3)} units across, from above.`);
  return camera;
}

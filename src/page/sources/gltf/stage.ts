import {
  type Box3,
  type Camera,
  CircleGeometry,
  type InstancedMesh,
  MathUtils,
  Matrix4,
  Mesh,
  MeshLambertNodeMaterial,
  type Object3D,
  PerspectiveCamera,
  Raycaster,
  Vector3,
} from 'three/webgpu';
import { derivedQuantity } from '../../../model/result/quantity.ts';
import type { SetupLog } from '../../stage/scene-module.ts';

const FOV_DEGREES = 35;
/** The share of the picture's width or height that the model fills. */
const FILL = 0.86;
const POINTS_PER_MESH = 1000;
/** The long shadows of a lower sun may leave the picture. */
const LOWEST_SUN_SINE = 0.5;
const TO_CAMERA = new Vector3().setFromSphericalCoords(1, MathUtils.degToRad(58), MathUtils.degToRad(30));
/** The gap under the model, as a share of its diagonal: a floor of its own must not fight with the ground. */
const GROUND_GAP = 0.001;
const GROUND_RADII = 5;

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
    new CircleGeometry(GROUND_RADII * diagonal, 64).rotateX(-Math.PI / 2),
    new MeshLambertNodeMaterial({ color: 0xdcd6c8 }),
  );
  ground.name = 'ground';
  ground.receiveShadow = true;
  bounds.getCenter(ground.position).setY(bounds.min.y - GROUND_GAP * diagonal);
  log.notes.push('The file has no ground: added one under the model.');
  log.numbers['gltf.groundRadius'] = derivedQuantity(
    GROUND_RADII * diagonal,
    'm',
    "the model's bounds",
    'radii * diagonal',
    {
      radii: GROUND_RADII,
      diagonal,
    },
  );
  return ground;
}

/** Some of the model's vertices in world space: its box alone would frame a round or sparse model too loosely. */
function samplePoints(model: Object3D): Vector3[] {
  const points: Vector3[] = [];
  const toWorld = new Matrix4();
  for (const mesh of model.getObjectsByProperty('isMesh', true) as InstancedMesh[]) {
    const vertices = mesh.geometry.attributes.position?.count ?? 0;
    const total = vertices * (mesh.isInstancedMesh ? mesh.count : 1);
    for (let at = 0; at < total; at += Math.max(1, total / POINTS_PER_MESH)) {
      toWorld.identity();
      if (mesh.isInstancedMesh) mesh.getMatrixAt(Math.floor(at / vertices), toWorld);
      toWorld.premultiply(mesh.matrixWorld);
      points.push(mesh.getVertexPosition(Math.floor(at % vertices), new Vector3()).applyMatrix4(toWorld));
    }
  }
  return points;
}

/** A three-quarter view from above that holds the model and the shadow that it casts along `toSun`. */
export function deriveCamera(model: Object3D, bounds: Box3, toSun: Vector3, aspect: number, log: SetupLog): Camera {
  const diagonal = bounds.min.distanceTo(bounds.max);
  const camera = new PerspectiveCamera(FOV_DEGREES, aspect, diagonal / 100, diagonal * 20);
  camera.position.copy(TO_CAMERA);
  camera.lookAt(0, 0, 0);
  const toView = camera.quaternion.clone().invert();
  const shadowOf = (point: Vector3) =>
    point.clone().addScaledVector(toSun, (bounds.min.y - point.y) / Math.max(toSun.y, LOWEST_SUN_SINE));
  const points = samplePoints(model).flatMap((point) => [point, shadowOf(point)]);

  // Each side of the frustum is pushed in until it touches a point; opposite sides then meet at the eye.
  const slopeY = FILL * Math.tan(MathUtils.degToRad(FOV_DEGREES / 2));
  const slopeX = slopeY * aspect;
  let [left, right, bottom, top] = [Infinity, -Infinity, Infinity, -Infinity];
  for (const point of points) {
    const { x, y, z } = point.applyQuaternion(toView);
    left = Math.min(left, x - slopeX * z);
    right = Math.max(right, x + slopeX * z);
    bottom = Math.min(bottom, y - slopeY * z);
    top = Math.max(top, y + slopeY * z);
  }
  const back = Math.max((right - left) / (2 * slopeX), (top - bottom) / (2 * slopeY));
  camera.position.set((left + right) / 2, (bottom + top) / 2, back).applyQuaternion(camera.quaternion);
  log.notes.push(`The file has no camera: framed the model, ${diagonal.toPrecision(3)} units across, from above.`);
  return camera;
}

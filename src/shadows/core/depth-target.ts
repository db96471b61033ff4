import {
  DepthTexture,
  FloatType,
  type OrthographicCamera,
  REVISION,
  RedFormat,
  RenderTarget,
  Vector3,
} from 'three/webgpu';
import type { LightBasis, LightBounds } from './light-basis.ts';

export type DepthTarget = RenderTarget & { depthTexture: DepthTexture };

/** Before r187 a target must have a colour attachment; one byte a texel is the least. */
const COLOUR_ATTACHMENTS = Number.parseInt(REVISION, 10) >= 187 ? 0 : 1;

/** A square float depth map, or an array of them. It has no comparison sampler: receivers load its texels. */
export function createDepthTarget(name: string, size: number, layers = 1): DepthTarget {
  const target = new RenderTarget(size, size, { depth: layers, format: RedFormat, count: COLOUR_ATTACHMENTS });
  const depthTexture = new DepthTexture(size, size, FloatType);
  depthTexture.image.depth = layers;
  Object.assign(depthTexture, { name, isArrayTexture: layers > 1 });
  // r185 tells cached bind groups apart by a weak hash of their textures' ids and the sum of their versions.
  depthTexture.version = depthTexture.id * 1024;
  for (const texture of target.textures) texture.name = `${name} (unused colour)`;
  return Object.assign(target, { depthTexture });
}

const up = new Vector3();
const back = new Vector3();

/** Makes `camera` see exactly `box`. It stands in the middle, where float32 view coordinates are smallest. */
export function aimCamera(camera: OrthographicCamera, basis: LightBasis, box: LightBounds): OrthographicCamera {
  const [halfX, halfY, halfZ] = [(box.x1 - box.x0) / 2, (box.y1 - box.y0) / 2, (box.far - box.near) / 2];
  Object.assign(camera, { left: -halfX, right: halfX, top: halfY, bottom: -halfY, near: -halfZ, far: halfZ });
  basis.toWorld(camera.position.set(box.x0 + halfX, box.y0 + halfY, box.near + halfZ), camera.position);
  camera.matrix.makeBasis(basis.right, up.copy(basis.down).negate(), back.copy(basis.forward).negate());
  camera.quaternion.setFromRotationMatrix(camera.matrix);
  camera.updateMatrixWorld();
  camera.updateProjectionMatrix();
  return camera;
}

import {
  type Box3,
  type Camera,
  Frustum,
  Matrix4,
  type Renderer,
  Vector3,
  Vector4,
  WebGPUCoordinateSystem,
} from 'three/webgpu';
import type { LightBasis, LightBounds } from './light-basis.ts';
import { intersection, type Rect, sameRect } from './rect.ts';
import { coveringTexels, type DepthRange } from './snapping.ts';

const LIGHT_TO_VIEW = new Matrix4().makeScale(1, -1, -1);
/** z becomes w - z: near is 1 and far is 0. */
const REVERSE_DEPTH = new Matrix4(1, 0, 0, 0, 0, 1, 0, 0, 0, 0, -1, 1, 0, 0, 0, 1);
/** z becomes 2z - w, which runs from -1 to 1. */
const TO_WEBGL_DEPTH = new Matrix4(1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 2, -1, 0, 0, 0, 1);
const corner = new Vector4();

/** How a depth map sees the world, in float64. It never changes, so a map can keep the one that it was drawn with. */
export class Lens {
  readonly worldToView: Matrix4;
  /** Depth runs from 0, nearest, to 1, whichever way the renderer stores it. */
  readonly projection: Matrix4;
  readonly worldToClip: Matrix4;
  /** All of the map's texels: as a cached map's grid, it is one tile. */
  readonly tile: Rect;
  private wholeFrustum: Frustum | undefined;

  constructor(worldToView: Matrix4, projection: Matrix4, width: number, height = width) {
    this.worldToView = worldToView;
    this.projection = projection;
    this.worldToClip = projection.clone().multiply(worldToView);
    this.tile = { x0: 0, y0: 0, x1: width, y1: height };
  }

  lensOf(): Lens {
    return this;
  }

  /** The texels that a box can cover, or null if it is out of sight. */
  texelsOf(boxWorld: Box3): Rect | null {
    if (!this.frustumOf(this.tile).intersectsBox(boxWorld)) return null;
    const { min, max } = boxWorld;
    const rect = { x0: Infinity, y0: Infinity, x1: -Infinity, y1: -Infinity };
    for (let i = 0; i < 8; i++) {
      corner.set(i & 1 ? max.x : min.x, i & 2 ? max.y : min.y, i & 4 ? max.z : min.z, 1).applyMatrix4(this.worldToClip);
      const x = ((1 + corner.x / corner.w) / 2) * this.tile.x1;
      const y = ((1 - corner.y / corner.w) / 2) * this.tile.y1;
      // An unbounded box, or one that reaches behind the light, has no finite outline.
      if (!(corner.w > 0 && Number.isFinite(x + y))) return this.tile;
      rect.x0 = Math.min(rect.x0, x - 1);
      rect.y0 = Math.min(rect.y0, y - 1);
      rect.x1 = Math.max(rect.x1, x + 1);
      rect.y1 = Math.max(rect.y1, y + 1);
    }
    return intersection(coveringTexels(rect, 1), this.tile);
  }

  frustumOf(texels: Rect): Frustum {
    if (!sameRect(texels, this.tile)) return this.buildFrustum(texels);
    this.wholeFrustum ??= this.buildFrustum(texels);
    return this.wholeFrustum;
  }

  /** The projection that sees `texels` alone, with depth as the renderer stores it. */
  projectionOf({ x0, y0, x1, y1 }: Rect, reversed: boolean): Matrix4 {
    const { x1: width, y1: height } = this.tile;
    const crop = new Matrix4()
      .makeScale(width / (x1 - x0), height / (y1 - y0), 1)
      .setPosition((width - x0 - x1) / (x1 - x0), (y0 + y1 - height) / (y1 - y0), 0);
    crop.multiply(this.projection);
    return reversed ? crop.premultiply(REVERSE_DEPTH) : crop;
  }

  /** Makes a camera see `texels` alone. */
  aim(camera: Camera, texels: Rect, { coordinateSystem, reversedDepthBuffer }: Renderer): void {
    // With these as the renderer wants them, it leaves the matrices alone.
    Object.assign(camera, { coordinateSystem, _reversedDepth: reversedDepthBuffer, matrixWorldAutoUpdate: false });
    camera.matrixWorldInverse.copy(this.worldToView);
    camera.matrixWorld.copy(this.worldToView).invert().decompose(camera.position, camera.quaternion, camera.scale);
    const projection = camera.projectionMatrix.copy(this.projectionOf(texels, reversedDepthBuffer));
    // Reversed depth runs from 0 to 1 on WebGL too.
    if (coordinateSystem !== WebGPUCoordinateSystem && !reversedDepthBuffer) projection.premultiply(TO_WEBGL_DEPTH);
    camera.projectionMatrixInverse.copy(projection).invert();
  }

  private buildFrustum(texels: Rect): Frustum {
    const worldToClip = this.projectionOf(texels, false).multiply(this.worldToView);
    return new Frustum().setFromProjectionMatrix(worldToClip, WebGPUCoordinateSystem);
  }
}

/** Sees exactly `box`, from its middle, where float32 view coordinates are smallest. */
export function orthographicLens(basis: LightBasis, box: LightBounds, size: number): Lens {
  const half = new Vector3(box.x1 - box.x0, box.y1 - box.y0, box.far - box.near).multiplyScalar(0.5);
  const centring = new Matrix4().makeTranslation(-box.x0 - half.x, -box.y0 - half.y, -box.near - half.z);
  return new Lens(
    centring.premultiply(LIGHT_TO_VIEW).multiply(basis.worldToLight()),
    new Matrix4().makeOrthographic(-half.x, half.x, half.y, -half.y, -half.z, half.z, WebGPUCoordinateSystem),
    size,
  );
}

/** A square pyramid from a light's position. */
export interface Pyramid extends DepthRange {
  /** Texels from the map's centre for each unit of tangent. */
  focalTexels: number;
  size: number;
}

/** Looks from the basis's anchor along its forward axis. */
export function perspectiveLens(basis: LightBasis, { near, far, focalTexels, size }: Pyramid): Lens {
  const half = (near * size) / 2 / focalTexels;
  return new Lens(
    basis.worldToLight().premultiply(LIGHT_TO_VIEW),
    new Matrix4().makePerspective(-half, half, half, -half, near, far, WebGPUCoordinateSystem),
    size,
  );
}

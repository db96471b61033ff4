import { type Box3, type DirectionalLight, Frustum, Matrix4, Vector3 } from 'three/webgpu';
import type { Rect } from './rect.ts';

/** A box in light space, in metres: x and y across the light, depth along it. */
export interface LightBounds extends Rect {
  near: number;
  far: number;
}

const scratch = new Vector3();

const extentAlong = (axis: Vector3, x: number, y: number, z: number): number =>
  Math.abs(axis.x) * x + Math.abs(axis.y) * y + Math.abs(axis.z) * z;

/** The way that a sun's light travels, from the world matrices of the light and its target. */
export function sunDirection(light: DirectionalLight, target = new Vector3()): Vector3 {
  target.setFromMatrixPosition(light.target.matrixWorld).sub(scratch.setFromMatrixPosition(light.matrixWorld));
  return target.lengthSq() > 0 ? target.normalize() : target.set(0, -1, 0);
}

/**
 * Light space: a float64 frame that depends on the light's direction and a fixed anchor, never on a camera.
 * Its y runs down a map, as texel rows do, and its z away from the light.
 */
export class LightBasis {
  readonly right = new Vector3();
  readonly down = new Vector3();
  readonly forward = new Vector3();
  /** The world point at the origin of light space. Only a rebase moves it. */
  readonly anchor = new Vector3();

  constructor(direction: Vector3, anchor?: Vector3) {
    this.forward.copy(direction).normalize();
    const overhead = Math.abs(this.forward.y) > 0.9999;
    this.right.crossVectors(this.forward, overhead ? scratch.set(0, 0, -1) : scratch.set(0, 1, 0)).normalize();
    this.down.crossVectors(this.forward, this.right);
    if (anchor) this.anchor.copy(anchor);
  }

  toLight(pointWorld: Vector3, target = new Vector3()): Vector3 {
    scratch.subVectors(pointWorld, this.anchor);
    return target.set(scratch.dot(this.right), scratch.dot(this.down), scratch.dot(this.forward));
  }

  toWorld(pointLight: Vector3, target = new Vector3()): Vector3 {
    const { x, y, z } = pointLight;
    target.copy(this.anchor).addScaledVector(this.right, x);
    return target.addScaledVector(this.down, y).addScaledVector(this.forward, z);
  }

  worldToLight(target = new Matrix4()): Matrix4 {
    return target.makeBasis(this.right, this.down, this.forward).setPosition(this.anchor).invert();
  }

  /** A box of light space, as six planes in the world. */
  frustumOf({ x0, y0, x1, y1, near, far }: LightBounds): Frustum {
    const frustum = new Frustum();
    const [axes, ends] = [
      [this.right, this.down, this.forward],
      [x0, x1, y0, y1, near, far],
    ];
    for (const [side, plane] of frustum.planes.entries()) {
      plane.set(axes[side >> 1], -ends[side] - axes[side >> 1].dot(this.anchor));
      if (side & 1) plane.negate();
    }
    return frustum;
  }

  /** An infinite box covers the whole light plane and asks for no depth. */
  boundsOf(boxWorld: Box3): LightBounds {
    const { min, max } = boxWorld;
    const { right, down, forward, anchor } = this;
    const halfX = (max.x - min.x) / 2;
    const halfY = (max.y - min.y) / 2;
    const halfZ = (max.z - min.z) / 2;
    if (!Number.isFinite(halfX + halfY + halfZ)) {
      return { x0: -Infinity, y0: -Infinity, x1: Infinity, y1: Infinity, near: Infinity, far: -Infinity };
    }
    scratch.set(min.x + halfX - anchor.x, min.y + halfY - anchor.y, min.z + halfZ - anchor.z);
    const x = scratch.dot(right);
    const y = scratch.dot(down);
    const z = scratch.dot(forward);
    const dx = extentAlong(right, halfX, halfY, halfZ);
    const dy = extentAlong(down, halfX, halfY, halfZ);
    const dz = extentAlong(forward, halfX, halfY, halfZ);
    return { x0: x - dx, y0: y - dy, x1: x + dx, y1: y + dy, near: z - dz, far: z + dz };
  }
}

import { type Box3, type DirectionalLight, Matrix4, Vector3 } from 'three/webgpu';
import type { Rect } from './rect.ts';

/** A box in light space, in metres: x and y across the light, depth along it. */
export interface LightBounds extends Rect {
  near: number;
  far: number;
}

const scratch = new Vector3();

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

  /** An infinite box covers the whole light plane and asks for no depth. */
  boundsOf(boxWorld: Box3): LightBounds {
    const half = boxWorld.getSize(new Vector3()).multiplyScalar(0.5);
    if (!Number.isFinite(half.x + half.y + half.z)) {
      return { x0: -Infinity, y0: -Infinity, x1: Infinity, y1: Infinity, near: Infinity, far: -Infinity };
    }
    const along = (axis: Vector3): number =>
      Math.abs(axis.x) * half.x + Math.abs(axis.y) * half.y + Math.abs(axis.z) * half.z;
    const { x, y, z } = this.toLight(boxWorld.getCenter(new Vector3()));
    const [dx, dy, dz] = [along(this.right), along(this.down), along(this.forward)];
    return { x0: x - dx, y0: y - dy, x1: x + dx, y1: y + dy, near: z - dz, far: z + dz };
  }
}

import type { Triple } from '../config/plan.ts';
import { dot, length, type Matrix, minus, rotated } from './vector.ts';

export const LIGHTS_PER_LAYER = 4;

/**
 * What one render shows at each pixel. A texel has four words: view depth as a float; the draw's number (from 1) in
 * 20 bits and the shading normal in 12; the face's normal; and a byte of visibility for each of four lights, where 0
 * says that the shader read no shadow. Normals are octahedral, in view space. Each further layer holds four more lights.
 */
export interface SurfaceData {
  width: number;
  height: number;
  layers: Uint32Array[];
  viewport: [x: number, y: number, width: number, height: number];
  projection: Matrix;
  viewToWorld: Matrix;
  /** Three floats a pixel: from the point that it shows to where its shader looks shadows up. */
  shifts?: Float32Array;
}

/** A unit vector in the world, from an octahedral one in view space. */
function unpackDirection(word: number, bits: number, m: Float64Array): Triple {
  const top = (1 << bits) - 1;
  const u = ((word & top) / top) * 2 - 1;
  const v = (((word >>> bits) & top) / top) * 2 - 1;
  const z = 1 - Math.abs(u) - Math.abs(v);
  const x = z >= 0 ? u : (1 - Math.abs(v)) * Math.sign(u);
  const y = z >= 0 ? v : (1 - Math.abs(u)) * Math.sign(v);
  const worldX = m[0] * x + m[4] * y + m[8] * z;
  const worldY = m[1] * x + m[5] * y + m[9] * z;
  const worldZ = m[2] * x + m[6] * y + m[10] * z;
  const scale = 1 / Math.sqrt(worldX * worldX + worldY * worldY + worldZ * worldZ);
  return [worldX * scale, worldY * scale, worldZ * scale];
}

/** Reads `SurfaceData` by pixel index, in world space. */
export class Surface {
  readonly width: number;
  readonly height: number;
  readonly pixels: number;
  private readonly data: SurfaceData;
  private readonly words: Uint32Array;
  private readonly floats: Float32Array;
  private readonly viewToWorld: Float64Array;
  /** Of each column and each row: its place in the view, in perspective at a depth of 1. */
  private readonly viewXs: Float64Array;
  private readonly viewYs: Float64Array;
  private readonly isPerspective: boolean;
  /** In perspective, at a depth of 1. */
  private readonly pixelWidth: number;
  /** Neighbouring pixels mostly share their normals. */
  private readonly lastNormals = [16, 6].map((bits) => ({ bits, word: -1, normal: [0, 0, 0] as Triple }));

  constructor(data: SurfaceData) {
    this.data = data;
    this.width = data.width;
    this.height = data.height;
    this.pixels = data.width * data.height;
    this.words = data.layers[0];
    this.floats = new Float32Array(this.words.buffer, this.words.byteOffset, this.words.length);
    const { viewport, projection } = data;
    this.viewToWorld = Float64Array.from(data.viewToWorld);
    this.isPerspective = projection[15] === 0;
    [this.viewXs, this.viewYs] = [data.width, data.height].map((size, axis) => {
      const shift = this.isPerspective ? projection[8 + axis] : -projection[12 + axis];
      const clipAt = (at: number): number =>
        (((at + 0.5 - viewport[axis]) / viewport[2 + axis]) * 2 - 1) * (1 - 2 * axis);
      return new Float64Array(size).map((_, at) => (clipAt(at) + shift) / projection[5 * axis]);
    });
    this.pixelWidth = (2 * length(rotated(data.viewToWorld, [0, 1, 0]))) / Math.abs(projection[5] * viewport[3]);
  }

  /** Whether both are one reading, as when nothing had changed between them. */
  isSameAs({ data }: Surface): boolean {
    return data.layers.every((layer, index) => layer === this.data.layers[index]);
  }

  /** Index of the draw that the pixel shows, or -1 for the background. */
  drawAt(pixel: number): number {
    return (this.words[pixel * 4 + 1] & 0xfffff) - 1;
  }

  depthAt(pixel: number): number {
    return this.floats[pixel * 4];
  }

  /** From 0, shadowed, to 1; NaN where the pixel's shader read no shadow of this light. */
  visibilityAt(pixel: number, light: number): number {
    const word = (light < LIGHTS_PER_LAYER ? this.words : this.data.layers[Math.floor(light / LIGHTS_PER_LAYER)])[
      pixel * 4 + 3
    ];
    const level = (word >>> (8 * (light % LIGHTS_PER_LAYER))) & 0xff;
    return level === 0 ? Number.NaN : (level - 1) / 254;
  }

  /** A loop over all pixels can give the `point` to fill. */
  positionAt(pixel: number, point: Triple = [0.5, 0.5, 0.5]): Triple {
    const { viewToWorld: m, width } = this;
    const { shifts } = this.data;
    const depth = this.depthAt(pixel);
    const row = (pixel / width) | 0;
    const scale = this.isPerspective ? depth : 1;
    const x = this.viewXs[pixel - row * width] * scale;
    const y = this.viewYs[row] * scale;
    point[0] = m[0] * x + m[4] * y - m[8] * depth + m[12];
    point[1] = m[1] * x + m[5] * y - m[9] * depth + m[13];
    point[2] = m[2] * x + m[6] * y - m[10] * depth + m[14];
    if (shifts) for (let axis = 0; axis < 3; axis++) point[axis] += shifts[pixel * 3 + axis];
    return point;
  }

  /** Of the triangle, on the side that the camera sees. */
  faceNormalAt(pixel: number): Triple {
    return this.normalOf(this.words[pixel * 4 + 2], this.lastNormals[0]);
  }

  shadingNormalAt(pixel: number): Triple {
    return this.normalOf(this.words[pixel * 4 + 1] >>> 20, this.lastNormals[1]);
  }

  /** The world width of the pixel, square to the view, at the depth that it shows. */
  pixelWidthAt(pixel: number): number {
    return this.isPerspective ? this.pixelWidth * this.depthAt(pixel) : this.pixelWidth;
  }

  /** The world height of the whole picture at the pixel's depth. Sizes over this are the same at any resolution. */
  pictureHeightAt(pixel: number): number {
    return this.pixelWidthAt(pixel) * this.data.viewport[3];
  }

  /** Whether two neighbouring pixels show one unbroken surface. */
  areJoined(pixel: number, other: number): boolean {
    const rise = dot(minus(this.positionAt(other), this.positionAt(pixel)), this.faceNormalAt(pixel));
    return Math.abs(rise) < this.pixelWidthAt(pixel) && Math.abs((pixel % this.width) - (other % this.width)) <= 1;
  }

  get isEmpty(): boolean {
    for (let pixel = 0; pixel < this.pixels; pixel++) if (this.drawAt(pixel) >= 0) return false;
    return true;
  }

  private normalOf(word: number, last: Surface['lastNormals'][number]): Triple {
    if (word !== last.word) last.normal = unpackDirection(word, last.bits, this.viewToWorld);
    last.word = word;
    return last.normal;
  }
}

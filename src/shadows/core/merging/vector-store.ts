import { ivec2, texture } from 'three/tsl';
import { DataTexture, FloatType, MathUtils, type Node, type Renderer, RGBAFormat } from 'three/webgpu';
import { uploadRows } from '../backend.ts';

const ROW_BITS = 11;
const ROW_VECTORS = 2 ** ROW_BITS;

function createTexture(width: number, height: number): DataTexture {
  const created = new DataTexture(new Float32Array(4 * width * height), width, height, RGBAFormat, FloatType);
  return Object.assign(created, { name: 'Merged casters', needsUpdate: true });
}

/** Vectors that the CPU writes and a vertex shader reads. They lie in a texture: many phones give that stage no storage buffer. */
export class VectorStore {
  private texture = createTexture(1, 1);
  /** With a uv of its own, three gives it no transform, which would count as a value of each object. */
  private readonly node = texture(this.texture, ivec2(0));

  get capacity(): number {
    return this.floats.length / 4;
  }

  get floats(): Float32Array {
    return this.texture.image.data as Float32Array;
  }

  at(index: Node<'uint'>): Node<'vec4'> {
    const [column, row] = [index.bitAnd(ROW_VECTORS - 1), index.shiftRight(ROW_BITS)];
    return this.node.load(ivec2(column.toInt(), row.toInt())) as unknown as Node<'vec4'>;
  }

  /** Loses the content. Whatever has bound the old texture must be built again. */
  resize(leastVectors: number): void {
    this.dispose();
    this.texture = createTexture(ROW_VECTORS, Math.ceil(MathUtils.ceilPowerOfTwo(leastVectors) / ROW_VECTORS));
    this.node.value = this.texture;
  }

  /** Sends the vectors from `first` up to `end`, where three would send the whole texture. */
  upload(renderer: Renderer, first: number, end: number): void {
    const row = first >> ROW_BITS;
    const vectors = end - row * ROW_VECTORS;
    uploadRows(renderer, this.texture, row, Math.min(vectors, ROW_VECTORS), Math.ceil(vectors / ROW_VECTORS));
  }

  dispose(): void {
    this.texture.dispose();
  }
}

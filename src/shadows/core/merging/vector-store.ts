import { ivec2, texture } from 'three/tsl';
import { DataTexture, FloatType, MathUtils, type Node, type Renderer, RGBAFormat } from 'three/webgpu';
import { uploadTexels } from '../backend.ts';

/** Every device allows a texture of this many texels along a side. */
const ROW_BITS = 11;
const ROW_VECTORS = 2 ** ROW_BITS;
export const MOST_VECTORS = ROW_VECTORS ** 2;

function createTexture(rows: number): DataTexture {
  const created = new DataTexture(null, ROW_VECTORS, rows, RGBAFormat, FloatType);
  // It is allocated empty, and the CPU keeps no copy.
  created.source.dataReady = false;
  return Object.assign(created, { name: 'Merged casters', needsUpdate: true });
}

/** Vectors that the CPU writes and a vertex shader reads. They lie in a texture: many phones give that stage no storage buffer. */
export class VectorStore {
  private texture = createTexture(1);
  /** With a uv of its own, three gives it no transform, which would count as a value of each object. */
  private readonly node = texture(this.texture, ivec2(0));

  get capacity(): number {
    return ROW_VECTORS * this.texture.height;
  }

  at(index: Node<'uint'>): Node<'vec4'> {
    const [column, row] = [index.bitAnd(ROW_VECTORS - 1), index.shiftRight(ROW_BITS)];
    return this.node.load(ivec2(column.toInt(), row.toInt())) as unknown as Node<'vec4'>;
  }

  /** Makes room for this many, up to `MOST_VECTORS`. If it grows, the content is lost and whatever has bound it must be built again. */
  reserve(vectors: number): boolean {
    const wanted = Math.min(MathUtils.ceilPowerOfTwo(vectors), MOST_VECTORS);
    if (!(wanted > this.capacity)) return false;
    this.dispose();
    this.texture = createTexture(wanted / ROW_VECTORS);
    this.node.value = this.texture;
    return true;
  }

  /** Stores `floats` from the vector `first` on: the rest of a row, whole rows, and the start of one. */
  write(renderer: Renderer, first: number, floats: Float32Array<ArrayBuffer>): void {
    const end = first + floats.length / 4;
    for (let at = first; at < end; ) {
      const [x0, y0] = [at % ROW_VECTORS, at >> ROW_BITS];
      const width = Math.min(ROW_VECTORS - x0, end - at);
      const rows = width === ROW_VECTORS ? (end - at) >> ROW_BITS : 1;
      uploadTexels(
        renderer,
        this.texture,
        { x0, y0, x1: x0 + width, y1: y0 + rows },
        floats.subarray(4 * (at - first)),
      );
      at += width * rows;
    }
  }

  dispose(): void {
    this.texture.dispose();
  }
}

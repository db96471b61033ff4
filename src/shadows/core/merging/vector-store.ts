import { storage } from 'three/tsl';
import { MathUtils, type Node, type Renderer, StorageBufferAttribute } from 'three/webgpu';

/** A storage buffer of vec4 that the CPU writes and a vertex shader reads. */
export class VectorStore {
  private attribute = new StorageBufferAttribute(1, 4);
  private readonly node = storage(this.attribute, 'vec4', 0).toReadOnly();

  get capacity(): number {
    return this.attribute.count;
  }

  get floats(): Float32Array {
    return this.attribute.array as Float32Array;
  }

  at(index: Node<'uint'>): Node<'vec4'> {
    return this.node.element(index) as unknown as Node<'vec4'>;
  }

  /** Loses the content. Whatever has bound the old buffer must be built again. */
  resize(renderer: Renderer, leastVectors: number): void {
    this.dispose(renderer);
    this.attribute = new StorageBufferAttribute(MathUtils.ceilPowerOfTwo(leastVectors), 4);
    this.node.value = this.attribute;
  }

  /** Has the vectors from `first` up to `end` sent with the next draw that reads them. */
  upload(first: number, end: number): void {
    this.attribute.addUpdateRange(4 * first, 4 * (end - first));
    this.attribute.needsUpdate = true;
  }

  dispose(renderer: Renderer): void {
    // On r185 nothing public frees an attribute that no geometry holds.
    (Reflect.get(renderer, '_attributes') as { delete(attribute: object): void }).delete(this.attribute);
  }
}

import { Node, type NodeFrame, NodeUpdateType } from 'three/webgpu';

/** Stands for `value` in a shader, and has the contact depth drawn: a hook of its own, so that tools can tell that work apart. */
export class ContactDepthNode extends Node {
  static get type(): string {
    return 'ContactDepthNode';
  }

  readonly isContactDepthNode = true;
  readonly #value: Node;
  readonly #draw: (frame: NodeFrame) => boolean | undefined;

  constructor(value: Node<'float'>, draw: (frame: NodeFrame) => boolean | undefined) {
    super('float');
    this.updateBeforeType = NodeUpdateType.RENDER;
    this.#value = value;
    this.#draw = draw;
  }

  override setup(): Node {
    return this.#value;
  }

  override updateBefore(frame: NodeFrame): boolean | undefined {
    return this.#draw(frame);
  }
}

import type { Light, LightShadow, Node, NodeBuilder, Renderer } from 'three/webgpu';

/** three's node for a light. It keeps the first shadow node that it finds, for the light's whole life. */
interface LightNode {
  shadowNode: Node | null;
  shadowColorNode: Node | null;
}

/** What each detached node had replaced, for a successor that was created while it was still attached. */
const predecessors = new WeakMap<object, unknown>();

/** A custom shadow node's hold on its light, and the way to let go. Create it before the node is assigned. */
export class Attachment {
  private readonly light: Light & { shadow: LightShadow };
  private readonly node: Node;
  /** What stands for "no custom node" differs by revision, so the old value is kept. */
  private readonly previous: unknown;
  private lightNode: LightNode | undefined;
  private renderer: Renderer | undefined;

  constructor(light: Light & { shadow: LightShadow }, node: Node) {
    this.light = light;
    this.node = node;
    this.previous = Reflect.get(light.shadow, 'shadowNode');
  }

  /** three disposes a shadow node, in mid-render, when `castShadow` goes off; it uses it again when that comes back on. */
  get suspended(): boolean {
    return !this.light.castShadow && Boolean(this.renderer && Reflect.get(this.renderer, '_currentRenderContext'));
  }

  /** Call from the node's `setup`. */
  noteBuild(builder: NodeBuilder): void {
    this.renderer = builder.renderer;
    const built = Reflect.get(builder, 'nodes') as Iterable<Partial<LightNode>>;
    this.lightNode ??= [...built].find((each): each is LightNode => each.shadowNode === this.node);
  }

  /** Makes materials build again without the node. Returns false if another node has taken its place already. */
  detach(): boolean {
    if (this.lightNode?.shadowNode === this.node)
      Object.assign(this.lightNode, { shadowNode: null, shadowColorNode: null });
    // The version of the renderer's context is part of every material's cache key; the shadow node is not.
    if (this.renderer) this.renderer.contextNode.needsUpdate = true;
    this.renderer = undefined;
    let { previous } = this;
    while (predecessors.has(previous as object)) previous = predecessors.get(previous as object);
    predecessors.set(this.node, previous);
    const current = Reflect.get(this.light.shadow, 'shadowNode');
    if (current === this.node) Reflect.set(this.light.shadow, 'shadowNode', previous);
    return current === this.node || current === previous;
  }
}

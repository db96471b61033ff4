import { pointShadow, shadow as stockShadow } from 'three/tsl';
import type { Light, LightShadow, Node, NodeBuilder, NodeFrame, PointLight, Renderer, Vector2 } from 'three/webgpu';
import { assertRevision, beyondDepth, isDegenerate, isPrecompiling } from './host.ts';
import { ShaderFeatures } from './shader-features.ts';

/** three's node for a light. It keeps the first shadow node that it finds, for the light's whole life. */
interface LightNode {
  shadowNode: Node | null;
  shadowColorNode: Node | null;
}

/** What each detached node had replaced, for a successor that was created while it was still attached. */
const predecessors = new WeakMap<object, unknown>();

/** A custom shadow node's hold on its light, and the way to let go. Create it before the node is assigned. */
export class Attachment {
  detached = false;
  readonly features: ShaderFeatures;
  private readonly light: Light & { shadow: LightShadow };
  private readonly node: Node;
  /** What stands for "no custom node" differs by revision, so the old value is kept. */
  private readonly previous: unknown;
  private readonly authored: { mapSize: Vector2; radius: number | undefined };
  private lightNode: LightNode | undefined;
  private renderer: Renderer | undefined;
  /** three's own node, once the renderer has asked for more than depth. */
  private stock: Node | undefined;
  private isHandedOver = false;

  /** The size and radius that are given are written to the light's shadow, until the node lets go. */
  constructor(light: Light & { shadow: LightShadow }, node: Node, given: { mapSize?: number; radius?: number }) {
    const { shadow } = light;
    assertRevision(node.type ?? '');
    this.light = light;
    this.node = node;
    this.previous = Reflect.get(shadow, 'shadowNode');
    this.authored = { mapSize: shadow.mapSize.clone(), radius: given.radius === undefined ? undefined : shadow.radius };
    if (given.mapSize !== undefined) shadow.mapSize.setScalar(given.mapSize);
    shadow.radius = given.radius ?? shadow.radius;
    this.features = new ShaderFeatures(shadow, () => this.rebuildMaterials());
  }

  /** Whether a render hook may draw maps. */
  mayDraw({ renderer, scene, camera }: NodeFrame): boolean {
    if (!renderer || !scene || !camera || isPrecompiling(renderer) || this.detached) return false;
    if (this.isHandedOver !== Boolean(beyondDepth(renderer))) this.rebuildMaterials();
    return !this.isHandedOver && !isDegenerate(camera);
  }

  /** Call from the node's `setup`. Returns three's own node, if the material is to have that in its place. */
  noteBuild(builder: NodeBuilder): Node | undefined {
    this.renderer = builder.renderer;
    const built = Reflect.get(builder, 'nodes') as Iterable<Partial<LightNode>>;
    this.lightNode ??= [...built].find((each): each is LightNode => each.shadowNode === this.node);
    const wanted = beyondDepth(builder.renderer);
    this.isHandedOver = Boolean(wanted);
    if (!wanted) return undefined;
    const { light, node } = this;
    if (!this.stock) console.warn(`${node.type} caches depth alone, so with ${wanted} three's own shadow takes over.`);
    this.stock ??= 'isPointLight' in light ? pointShadow(light as PointLight) : stockShadow(light);
    return this.stock;
  }

  /** Makes materials build again without the node, and restores the light. Returns false if this is no time to. */
  detach(): boolean {
    this.stock?.dispose();
    // three disposes a shadow node, in mid-render, when `castShadow` goes off; it uses it again when that comes back on.
    const suspended = !this.light.castShadow && this.renderer && Reflect.get(this.renderer, '_currentRenderContext');
    if (this.detached || suspended) return false;
    this.detached = true;
    if (this.lightNode?.shadowNode === this.node)
      Object.assign(this.lightNode, { shadowNode: null, shadowColorNode: null });
    this.features.release();
    this.rebuildMaterials();
    this.renderer = undefined;
    let { previous } = this;
    while (predecessors.has(previous as object)) previous = predecessors.get(previous as object);
    predecessors.set(this.node, previous);
    const { shadow } = this.light;
    if ([this.node, previous].includes(Reflect.get(shadow, 'shadowNode'))) {
      Object.assign(shadow, { shadowNode: previous, radius: this.authored.radius ?? shadow.radius });
      shadow.mapSize.copy(this.authored.mapSize);
    }
    return true;
  }

  /** The version of the renderer's context is part of every material's cache key; the shadow node is not. */
  private rebuildMaterials(): void {
    if (this.renderer) this.renderer.contextNode.needsUpdate = true;
  }
}

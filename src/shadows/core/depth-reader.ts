import { float, If, int, ivec2, Loop, mix, step, vec2, vec4 } from 'three/tsl';
import {
  type Camera,
  type DepthTexture,
  Node,
  type NodeBuilder,
  NodeUpdateType,
  type Renderer,
  TextureNode,
} from 'three/webgpu';
import { backendOf } from './backend.ts';
import { createDepthTarget } from './depth-target.ts';
import { vectorUniform } from './uniforms.ts';

type Float = Node<'float'>;

/** A shader's reads of one depth map. Positions are in texels, and wrap; depth runs from 0, nearest, to 1. */
export interface DepthReader {
  /** The bilinear share of the four texels around `texel` that are no nearer than `depth`. */
  compare(texel: Node<'vec2'>, depth: Float): Float;
  /** How much nearer than `depth` the texel is whose centre is given; more than `most` may be given as that. */
  gapAt(texel: Node<'vec2'>, depth: Float, most: Float): Float;
}

/** Where depth can only be compared, a gap is found to one part in 2 to this power. */
const BISECTIONS = 5;

/** A call that TSL has only with a flip, a transform and an update for each object, or not at all. */
class TextureCall extends Node {
  readonly texture: Node;
  readonly inputs: Node[];
  readonly #write: (texture: string, inputs: string[]) => string;

  constructor(type: string, texture: Node, inputs: Node[], write: (texture: string, inputs: string[]) => string) {
    super(type);
    this.texture = texture;
    this.inputs = inputs;
    this.#write = write;
  }

  override generate(builder: NodeBuilder): string {
    const inputs = this.inputs.map((input) => input.build(builder) as string);
    return this.#write(this.texture.build(builder, 'property') as string, inputs);
  }
}

/** A texture binding that follows the camera being drawn; see also `rebindOnChange`. */
export class DepthBinding {
  private readonly layers: number;
  private readonly textureFor: (camera: Camera) => DepthTexture | undefined;
  private readonly perRenderer = new WeakMap<
    Renderer,
    { node: TextureNode; idle: DepthTexture; scale: Node<'vec4'> }
  >();
  private idle: DepthTexture | undefined;

  /** `layers` tells an array from a single map. */
  constructor(layers: number, textureFor: (camera: Camera) => DepthTexture | undefined) {
    this.layers = Math.min(layers, 2);
    this.textureFor = textureFor;
  }

  /** Call inside `Fn`. `layer` is ignored unless the texture is an array. */
  reader(builder: NodeBuilder, layer: Node<'int'> = int(0)): DepthReader {
    const { renderer } = builder;
    const { gl, compatibilityMode } = backendOf(renderer);
    const { node, idle, scale } = this.boundTo(renderer);
    const isArray = this.layers > 1;
    const flipped = <Value extends Float | Node<'vec4'>>(depth: Value): Value =>
      renderer.reversedDepthBuffer ? ((depth as Float).oneMinus() as Value) : depth;
    /** WGSL's `name(texture, ..., position, layer, rest)`. */
    const wgsl = (type: string, start: (map: string) => string, position: Node, ...rest: Node[]): never =>
      new TextureCall(
        type,
        node,
        [position, ...(isArray ? [layer] : []), ...rest],
        (map, inputs) => `${start(map)}, ${inputs.join(', ')})`,
      ) as never;

    const compare: DepthReader['compare'] = (texel, depth) => {
      if (idle.compareFunction === null) {
        // three allows no comparison sampler on Android, where some drivers get them wrong.
        const shifted = texel.add(0.5).toVar();
        const gather = (map: string): string => `textureGather(${compatibilityMode ? '0, ' : ''}${map}, ${map}_sampler`;
        const lit = step(vec4(depth), flipped<Node<'vec4'>>(wgsl('vec4', gather, shifted.floor().mul(scale.xy))));
        const rows = mix(lit.wx, lit.zy, shifted.x.fract()).toVar();
        return mix(rows.x, rows.y, shifted.y.fract());
      }
      const [uv, reference] = [texel.mul(scale.xy), flipped(float(depth))];
      if (!gl) return wgsl('float', (map) => `textureSampleCompareLevel(${map}, ${map}_sampler`, uv, reference);
      const inputs = isArray ? [uv, layer, reference] : [uv, reference];
      const write = (map: string, parts: string[]): string => `texture(${map}, vec${parts.length + 1}(${parts}))`;
      return new TextureCall('float', node, inputs, write) as never;
    };

    const gapAt: DepthReader['gapAt'] = (texel, depth, most) => {
      if (!gl && !compatibilityMode) {
        return depth.sub(flipped<Float>(wgsl('float', (map) => `textureLoad(${map}`, ivec2(texel), int(0))));
      }
      const gap = float(0).toVar();
      If(compare(vec2(texel), depth).lessThan(0.5), () => {
        const half = most.mul(0.5).toVar();
        gap.assign(half);
        Loop({ start: 0, end: BISECTIONS, name: 'bisection' } as never, () => {
          half.mulAssign(0.5);
          gap.addAssign(half.mul(compare(texel, depth.sub(gap)).mul(-2).add(1)));
        });
      });
      return gap;
    };

    if (compatibilityMode && isArray && idle.compareFunction === null) declareAsArray(builder, node);
    return { compare, gapAt };
  }

  dispose(): void {
    this.idle?.dispose();
  }

  private boundTo(renderer: Renderer): { node: TextureNode; idle: DepthTexture; scale: Node<'vec4'> } {
    const bound = this.perRenderer.get(renderer) ?? this.bind(renderer);
    this.perRenderer.set(renderer, bound);
    this.idle = bound.idle;
    return bound;
  }

  private bind(renderer: Renderer): { node: TextureNode; idle: DepthTexture; scale: Node<'vec4'> } {
    // It stands in while there is no map, and must be a texture that no other binding uses.
    const idle = createDepthTarget(renderer, 'Idle shadow map', 1, 1, this.layers).depthTexture;
    const node = new TextureNode(idle, vec2(0));
    const { setup } = node;
    Object.assign(node, {
      // three goes by these two when it chooses a sampler.
      gatherNode: int(0),
      compareNode: idle.compareFunction === null ? null : float(0),
      // A shader keeps the texture that it was built with, and three would allocate that one again once it is freed.
      setup: (builder: NodeBuilder) => {
        node.value = idle;
        return setup.call(node, builder);
      },
      setupUV: (_: NodeBuilder, uv: Node) => uv,
      update: ({ camera }: { camera: Camera }) => {
        node.value = this.textureFor(camera) ?? idle;
      },
    });
    // three would turn the update off for a texture with no transform.
    Object.defineProperty(node, 'updateType', { get: () => NodeUpdateType.OBJECT, set() {} });
    const scale = vectorUniform((camera) => {
      const { width, height } = this.textureFor(camera) ?? idle;
      // WebGL stores rows from the bottom up.
      return [1 / width, (backendOf(renderer).gl ? -1 : 1) / height];
    });
    return { node, idle, scale };
  }
}

/** In compatibility mode three declares a depth texture that is not compared as a single map, whatever it is. */
function declareAsArray(builder: NodeBuilder, node: Node): void {
  const internals = builder as unknown as {
    uniforms: { fragment: { node: Node; name: string }[] };
    getUniforms(stage: string): string;
  };
  const getUniforms = internals.getUniforms.bind(builder);
  internals.getUniforms = (stage) => {
    const name = internals.uniforms.fragment.find((uniform) => uniform.node === node)?.name;
    return getUniforms(stage).replace(`var ${name} : texture_2d<`, `var ${name} : texture_2d_array<`);
  };
}

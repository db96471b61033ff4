import { int, select } from 'three/tsl';
import type { Camera, LightShadow, Node, NodeBuilder } from 'three/webgpu';
import { DepthBinding } from '../core/depth-reader.ts';
import { rebindOnChange } from '../core/rebinding.ts';
import { createReceiver, shadowTerm, unitNormal } from '../core/receiver.ts';
import type { ShaderFeatures } from '../core/shader-features.ts';
import { SunLookup } from '../core/sun-lookup.ts';
import { vectorUniform } from '../core/uniforms.ts';
import { unitSphere } from './layout.ts';
import { type Look, levelMap } from './level-maps.ts';
import { type ClipmapSettings, usesArray } from './options.ts';
import type { ViewCache } from './view-cache.ts';

/** The reach of a level whose sphere, or else whose slice, would end at this point. See `unitSphere`. */
function reachAt(position: Node<'vec3'>, sphere: Node<'vec4'>): Node<'float'> {
  const [along, distanceSq] = [position.dot(sphere.xyz).toVar(), position.dot(position).toVar()];
  const divisor = along.mul(along).add(distanceSq.mul(sphere.w)).sqrt().add(along);
  return distanceSq.div(divisor.max(1e-18)).min(position.z.negate());
}

/** The receivers' side: uniforms and shader. It reads committed state only, for whichever camera is being drawn. */
export class Sampling {
  private readonly settings: ClipmapSettings;
  private readonly shadow: LightShadow;
  private readonly bindings: DepthBinding[];
  private readonly lookup: SunLookup;
  private readonly sphere = vectorUniform(unitSphere);
  private readonly viewOf: (camera: Camera) => ViewCache | undefined;
  private readonly receiver = createReceiver();
  /** The shadow's normal bias and intensity, and 2 over the first level's reach. */
  private readonly controls: Node<'vec4'>;

  constructor(
    settings: ClipmapSettings,
    shadow: LightShadow,
    viewOf: (camera: Camera) => ViewCache | undefined,
    look: () => Look,
  ) {
    this.shadow = shadow;
    this.settings = settings;
    this.viewOf = viewOf;
    this.controls = vectorUniform((camera) => {
      const view = viewOf(camera);
      return [shadow.normalBias, shadow.intensity, 2 / (view?.reachesMetres[0] ?? 1)];
    });

    const array = usesArray(settings);
    this.bindings = Array.from(
      { length: array ? 1 : settings.levels },
      (_, slot) =>
        new DepthBinding(array ? settings.levels : 1, (camera) => viewOf(camera)?.targets[slot].depthTexture),
    );

    this.lookup = new SunLookup(settings.levels, (camera, index) => {
      const view = viewOf(camera);
      return view && levelMap(view, index, look());
    });
  }

  /** The material's shadow term. Call inside `Fn`. */
  term(builder: NodeBuilder, features: ShaderFeatures): Node {
    const { fade, distance, levels, softness, radius } = this.settings;
    const wide = features.has('wide', () => softness !== undefined || (radius ?? this.shadow.radius) > 1);
    const isOffset = features.has('offset', () => this.shadow.normalBias !== 0);
    const { x: normalBias, y: intensity, z: perHalfReach } = this.controls;
    const receiver = this.receiver(builder);
    const reach = reachAt(receiver.position, this.sphere).toVar();
    const fadeRate = 1 / Math.max(fade, 1e-6);
    const strength = receiver.viewDepth
      .mul((-fadeRate * (1 - fade)) / distance)
      .add(fadeRate)
      .saturate()
      .toVar();
    // Each level reaches twice as far as the one before.
    const level = reach
      .mul(perHalfReach)
      .clamp(1, 1.5 * 2 ** (levels - 1))
      .log2();
    const visibility = this.lookup.visibility({
      builder,
      receiver,
      first: int(select(strength.greaterThan(0), level, levels)).toVar(),
      measure: reach,
      strength,
      bindings: this.bindings,
      features: { wide },
      position: isOffset
        ? receiver.position.add(unitNormal(receiver.normal(), 1).mul(normalBias)).toVar()
        : receiver.position,
    });
    return shadowTerm(builder, visibility, intensity);
  }

  /** Call from the node's `setup`. */
  watch(builder: NodeBuilder): void {
    rebindOnChange(builder, (camera) => this.viewOf(camera)?.targets);
  }

  dispose(): void {
    for (const binding of this.bindings) binding.dispose();
  }
}

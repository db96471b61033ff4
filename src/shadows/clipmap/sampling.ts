import { float, int, mix, vec4, wgslFn } from 'three/tsl';
import type { Camera, LightShadow, Node, NodeBuilder } from 'three/webgpu';
import { depthBinding, rebindOnChange } from '../core/depth-binding.ts';
import { createDepthTarget, type DepthTarget } from '../core/depth-target.ts';
import { depthBiasMetres } from '../core/filter.ts';
import { createReceiver, shadowTerm } from '../core/receiver.ts';
import type { ShaderFeatures } from '../core/shader-features.ts';
import { SunLookup } from '../core/sun-lookup.ts';
import { vectorUniform } from '../core/uniforms.ts';
import type { Softness } from './kernel.ts';
import { unitSphere } from './layout.ts';
import { levelMap } from './level-map.ts';
import type { ClipmapSettings } from './options.ts';
import { usesArray } from './storage.ts';
import type { ViewCache } from './view-cache.ts';

/** The reach of a level whose sphere, or else whose slice, would end at this point. See `unitSphere`. */
const reachAt = wgslFn(`
  fn clipmapReach(position: vec3f, sphere: vec4f) -> f32 {
    let along = dot(position, sphere.xyz);
    let distanceSq = dot(position, position);
    return min(distanceSq / max(along + sqrt(along * along + distanceSq * sphere.w), 1e-18), -position.z);
  }`);

/** Each level reaches twice as far as the one before, so a float's exponent counts them. */
const levelAt = wgslFn(`
  fn clipmapLevel(firstReaches: f32, last: i32) -> i32 {
    return clamp((bitcast<i32>(firstReaches) >> 23) - 126, 0, last);
  }`);

/** A level's filter has widened to its own radius this far beyond the reach of the one before, as a share of that. */
const WIDENING_SHARE = 0.5;

/** The receivers' side: uniforms and shader. It reads committed state only, for whichever camera is being drawn. */
export class Sampling {
  private readonly settings: ClipmapSettings;
  private readonly shadow: LightShadow;
  private readonly idleTargets: DepthTarget[] = [];
  private readonly bindings: { map: Node; overlay: Node }[];
  private readonly lookup: SunLookup;
  private readonly sphere = vectorUniform(unitSphere);
  private readonly viewOf: (camera: Camera) => ViewCache | undefined;
  private readonly receiver = createReceiver();
  /** The shadow's normal bias and intensity, 1 over the first level's reach, and 1 over the maps' width. */
  private readonly controls: Node<'vec4'>;

  constructor(
    settings: ClipmapSettings,
    shadow: LightShadow,
    viewOf: (camera: Camera) => ViewCache | undefined,
    softness: () => Softness,
  ) {
    this.shadow = shadow;
    this.settings = settings;
    this.viewOf = viewOf;
    this.controls = vectorUniform((camera) => {
      const view = viewOf(camera);
      return [
        shadow.normalBias,
        shadow.intensity,
        1 / (view?.levels[0].reachMetres ?? 1),
        1 / (view?.storage.size ?? 1),
      ];
    });

    const array = usesArray(settings);
    const bind = (slot: number, kind: 'maps' | 'overlays'): Node => {
      const idle = createDepthTarget('ClipmapShadowIdle', 1, array ? 2 : 1);
      this.idleTargets.push(idle);
      return depthBinding(idle.depthTexture, (camera) => viewOf(camera)?.storage[kind][slot]?.depthTexture);
    };
    this.bindings = Array.from({ length: array ? 1 : settings.levels }, (_, slot) => ({
      map: bind(slot, 'maps'),
      overlay: bind(slot, 'overlays'),
    }));

    this.lookup = new SunLookup(settings.levels, (camera, index) => {
      const view = viewOf(camera);
      return (
        view && levelMap(view, index, { softness: softness(), fade: settings.fade, normalBias: shadow.normalBias })
      );
    });
  }

  /** The material's shadow term. Call inside `Fn`. */
  term(builder: NodeBuilder, features: ShaderFeatures): Node {
    const { fade, distance, levels, softness, radius } = this.settings;
    const wide = features.has('wide', () => softness !== undefined || (radius ?? this.shadow.radius) > 1);
    const isOffset = features.has('offset', () => this.shadow.normalBias !== 0);
    const { x: normalBias, y: intensity, z: perFirstReach, w: perSize } = this.controls;
    const receiver = this.receiver(builder);
    const reach = float(reachAt({ position: receiver.position, sphere: this.sphere }) as Node<'float'>).toVar();
    const fadeRate = 1 / Math.max(fade, 1e-6);
    const strength = receiver.viewDepth
      .mul((-fadeRate * (1 - fade)) / distance)
      .add(fadeRate)
      .saturate()
      .toVar();
    const level = int(levelAt({ firstReaches: reach.mul(perFirstReach), last: int(levels - 1) }) as Node<'int'>);
    const visibility = this.lookup.visibility({
      receiver,
      first: level.add(int(strength.lessThanEqual(0)).mul(levels)).toVar(),
      measure: reach,
      strength,
      textures: this.bindings,
      kind: { array: usesArray(this.settings), reversed: builder.renderer.reversedDepthBuffer, wide },
      perSize,
      offsetMetres: isOffset ? () => normalBias : undefined,
      kernelOf: ({ texelMetres, spanMetres, extra }) => {
        const widened = reach.mul(extra.z).sub(1).div(WIDENING_SHARE).saturate();
        const texelDepth = texelMetres.div(spanMetres).toVar();
        const bias = texelDepth.mul(depthBiasMetres(1, 0)).add(depthBiasMetres(0, 1));
        return vec4(mix(extra.x, extra.y, widened), texelDepth, bias, 0);
      },
    });
    return shadowTerm(builder, visibility, intensity);
  }

  /** Call from the node's `setup`. */
  watch(builder: NodeBuilder): void {
    rebindOnChange(builder, (camera) => {
      const storage = this.viewOf(camera)?.storage;
      return storage?.overlays[0] ?? storage;
    });
  }

  dispose(): void {
    for (const { depthTexture } of this.idleTargets) depthTexture.dispose();
  }
}

import { int, select } from 'three/tsl';
import { BasicShadowMap, type Camera, type LightShadow, type Node, type NodeBuilder } from 'three/webgpu';
import { DepthBinding } from '../core/depth-reader.ts';
import { depthBiasMetres } from '../core/filter.ts';
import { createReceiver, shadowTerm } from '../core/receiver.ts';
import type { ShaderFeatures } from '../core/shader-features.ts';
import { describeMap, SunLookup, type SunMap } from '../core/sun-lookup.ts';
import { vectorUniform } from '../core/uniforms.ts';
import type { MapDescription } from '../description.ts';
import { unitSphere } from './layout.ts';
import type { Levels } from './levels.ts';
import { usesArray } from './options.ts';

/** A level's filter has widened to its own radius at this many times the reach of the one before. */
const WIDENED_REACHES = 1.5;

/** The reach of a level whose sphere, or else whose slice, would end at this point. See `unitSphere`. */
function reachAt(position: Node<'vec3'>, sphere: Node<'vec4'>): Node<'float'> {
  const [along, distanceSq] = [position.dot(sphere.xyz).toVar(), position.dot(position).toVar()];
  const divisor = along.mul(along).add(distanceSq.mul(sphere.w)).sqrt().add(along);
  return distanceSq.div(divisor.max(1e-18)).min(position.z.negate());
}

/** The receivers' side: uniforms and shader. It reads committed state only, for whichever camera is being drawn. */
export class Sampling {
  private readonly levels: Levels;
  private readonly shadow: LightShadow;
  private readonly bindings: DepthBinding[];
  private readonly lookup: SunLookup;
  private readonly sphere = vectorUniform(unitSphere);
  private readonly receiver = createReceiver();
  /** The shadow's normal bias and intensity, and 2 over the first level's reach. */
  private readonly controls = vectorUniform((camera) => {
    const { normalBias, intensity } = this.shadow;
    return [normalBias, intensity, 2 / (this.levels.viewOf(camera)?.layout?.reachesMetres[0] ?? 1)];
  });

  constructor(levels: Levels, shadow: LightShadow) {
    const count = levels.settings.levels;
    const layers = usesArray(levels.settings) ? count : 1;
    this.levels = levels;
    this.shadow = shadow;
    this.bindings = Array.from(
      { length: count / layers },
      (_, slot) => new DepthBinding(layers, (camera) => levels.viewOf(camera)?.targets[slot].depthTexture),
    );
    this.lookup = new SunLookup(count, (camera, index) => this.levelMap(camera, index));
  }

  /** The material's shadow term. Call inside `Fn`. */
  term(builder: NodeBuilder, features: ShaderFeatures): Node {
    const { fade, distance, levels, softness, radius } = this.levels.settings;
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
      uses: 'widening',
      position: isOffset ? receiver.position.add(receiver.normal().mul(normalBias)).toVar() : receiver.position,
    });
    return shadowTerm(builder, visibility, intensity);
  }

  /** The committed levels of one camera. An invalid level is left out, and the next one takes over its receivers. */
  describe(camera: Camera): MapDescription[] {
    const maps: MapDescription[] = [];
    for (const [index, reachMetres] of this.levels.viewOf(camera)?.layout?.reachesMetres.entries() ?? []) {
      const map = this.levelMap(camera, index);
      if (!map) continue;
      maps.push({
        name: `level ${index}`,
        ...describeMap(map),
        viewDepthMetres: [maps.at(-1)?.viewDepthMetres?.[1] ?? 0, reachMetres],
        fade: this.levels.settings.fade,
      });
    }
    return maps;
  }

  dispose(): void {
    for (const binding of this.bindings) binding.dispose();
  }

  /** Through a fade both levels use the same radius in metres, so softness has no step. */
  private levelMap(camera: Camera, index: number): SunMap | undefined {
    const { levels, shadow } = this;
    const view = levels.viewOf(camera);
    const committed = view?.maps[index].committed;
    if (!committed) return undefined;
    const {
      softness,
      fade,
      radius = levels.renderer?.shadowMap.type === BasicShadowMap ? 0 : shadow.radius,
    } = levels.settings;
    const { texelMetres, spanMetres } = committed.grid;
    const { grid, reachesMetres } = view.layout;
    const radiusFor = (texel = texelMetres): number =>
      Math.max(Math.min(softness ?? radius * texel, grid.maxRadiusTexels * texel) / texelMetres, 0.5);
    const reach = reachesMetres[index];
    const from = reachesMetres[index - 1] ?? reach;
    return {
      ...committed,
      // The last level fades by view depth, as all shadows do there.
      fade: index === view.maps.length - 1 ? undefined : [reach * (1 - fade), reach],
      radiusTexels: radiusFor(),
      widening: {
        from,
        to: WIDENED_REACHES * from,
        firstRadiusTexels: radiusFor(view.maps[index - 1]?.grid?.texelMetres),
      },
      leastBiasMetres: depthBiasMetres(texelMetres, spanMetres),
      offsetMetres: shadow.normalBias,
    };
  }
}

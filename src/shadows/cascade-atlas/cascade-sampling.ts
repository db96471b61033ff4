import { float, If, int, mix, step, vec3, vec4 } from 'three/tsl';
import type { Camera, DirectionalLight, Node } from 'three/webgpu';
import type { DepthBinding } from '../core/depth-reader.ts';
import { sunDirection } from '../core/light-basis.ts';
import type { MapSet } from '../core/map-set.ts';
import type { Receiver } from '../core/receiver.ts';
import type { SunGrid } from '../core/sun-grid.ts';
import { SunLookup, type SunMap } from '../core/sun-lookup.ts';
import { vectorUniform } from '../core/uniforms.ts';
import { Bias, largestBias, leastBiasMetres } from './bias.ts';
import type { MapSample } from './contact-march.ts';
import type { LightMaps, ShaderKind } from './light-maps.ts';
import type { CascadeSettings } from './settings.ts';
import type { CascadeRange } from './splits.ts';

type SunOwner = LightMaps<DirectionalLight, CascadeSettings, SunGrid, CascadeRange[]>;

/** One camera's cascades, and the atlas that holds them. */
export type CascadeSet = MapSet<SunGrid, CascadeRange[]>;

/** Finest first: red, green, blue, yellow. */
const TINTS: [number, number, number][] = [
  [1, 0.15, 0.15],
  [0.15, 1, 0.15],
  [0.15, 0.3, 1],
  [1, 1, 0.1],
];

export function cascadeMap(owner: SunOwner, camera: Camera, index: number): SunMap | undefined {
  const set = owner.viewOf(camera);
  const [map, range] = [set?.maps[index], set?.layout?.[index]];
  if (!map?.committed || !range) return undefined;
  const { texelMetres, spanMetres } = map.committed.grid;
  const largest = largestBias(owner.settings, texelMetres, spanMetres);
  return {
    ...map.committed,
    corner: [map.slot.x, map.slot.y],
    fade: [range.fadeFrom, range.to],
    radiusTexels: owner.radiusTexels,
    leastBiasMetres: leastBiasMetres(owner.settings, texelMetres, spanMetres),
    grazingBiasMetres: largest.depthBiasMetres,
    offsetMetres: largest.normalBiasMetres,
  };
}

/** A smaller offset shows nothing, and the normal is dear. */
const LEAST_OFFSET_TEXELS = 1 / 16;

/** The receivers' side of a sun's atlas, for whichever camera is being drawn. */
export class CascadeSampling {
  private readonly bias: Bias;
  private readonly lookup: SunLookup;
  /** For each cascade: the view depth at which it has faded out, how fast it fades, and its texel. */
  private readonly ends: Node<'vec4'>;
  private readonly fadeRates: Node<'vec4'>;
  private readonly texels: Node<'vec4'>;
  /** The way to the sun in view space, and how many of the finest cascades are offset. */
  private readonly sun: Node<'vec4'>;

  constructor(owner: SunOwner) {
    this.bias = new Bias(() => owner.settings);
    this.lookup = new SunLookup(TINTS.length, (camera, index) => cascadeMap(owner, camera, index));
    // A cascade that is not in use ends with the last one that is.
    const ofRanges = (value: (range: CascadeRange) => number): Node<'vec4'> =>
      vectorUniform((camera) => {
        const ranges = owner.viewOf(camera)?.layout ?? [];
        return ranges.length === 0 ? [] : TINTS.map((_, index) => value(ranges[Math.min(index, ranges.length - 1)]));
      });
    this.ends = ofRanges(({ to }) => to);
    this.fadeRates = ofRanges(({ fadeFrom, to }) => 1 / Math.max(to - fadeFrom, 1e-9));
    this.texels = vectorUniform(
      (camera) => owner.viewOf(camera)?.maps.map((each) => each.committed?.grid.texelMetres ?? 0) ?? [],
    );
    this.sun = vectorUniform((camera) => {
      const maps = TINTS.map((_, index) => cascadeMap(owner, camera, index));
      const last = maps.findLastIndex((map) => map && map.offsetMetres > LEAST_OFFSET_TEXELS * map.grid.texelMetres);
      return [...sunDirection(owner.light).negate().transformDirection(camera.matrixWorldInverse), last + 1];
    });
  }

  sample(atlas: DepthBinding, receiver: Receiver, kind: ShaderKind): MapSample {
    const { viewDepth } = receiver;
    /** A value for each cascade, blended as their shadows are. */
    const blended = <Value extends Node>(values: Value[], beyond: Value): Value => {
      const { x, y, z, w } = this.ends.sub(viewDepth).mul(this.fadeRates).saturate().toVar();
      const shares = [x, y, z, w];
      return values.reduceRight(
        (coarser, own, index) => mix(coarser as never, own as never, shares[index]) as never,
        beyond,
      );
    };
    const { x, y, z, w } = this.texels;
    const texelMetres = (): Node<'float'> => blended<Node<'float'>>([x, y, z, w], float(0));
    const first = step(this.ends, vec4(viewDepth)).dot(vec4(1)).toVar();
    const position = receiver.position.toVar();
    If(first.lessThan(this.sun.w), () => {
      const normal = receiver.normal();
      const grazing = normal.dot(this.sun.xyz).abs().oneMinus();
      position.addAssign(normal.mul(this.bias.normalMetres(grazing, texelMetres())));
    });
    const visibility = this.lookup.visibility({
      ...kind,
      receiver,
      position,
      first: int(first).toVar(),
      measure: viewDepth,
      strength: float(1),
      bindings: [atlas],
      uses: 'grazingBiasMetres',
    });
    return {
      visibility,
      towardsLight: () => this.sun.xyz,
      texelMetres,
      tint: () =>
        blended<Node<'vec3'>>(
          TINTS.map((tint) => vec3(...tint)),
          vec3(1),
        ),
    };
  }
}

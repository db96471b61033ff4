import type { LightShadow, OrthographicCamera } from 'three/webgpu';
import type { Filter, TopologyPlan } from '../../model/config/plan.ts';
import { authoredQuantity, derivedQuantity } from '../../model/result/quantity.ts';
import type { SetupLog } from '../stage/scene-module.ts';

/** How far from its centre each filter reads with a weight that shows: `perRadius * radius + fixed` texels. */
const REACH: Record<Filter, { perRadius: number; fixed: number }> = {
  basic: { perRadius: 0, fixed: 1 },
  pcf: { perRadius: 0.95, fixed: 1.15 },
  'pcf-soft': { perRadius: 0, fixed: 2.3 },
  vsm: { perRadius: 0.5, fixed: 1 },
};

/** Covers shading normals that lean away from the surface, which the normal offset follows. */
const DEPTH_BIAS_TEXELS = 0.25;

/** VSM keeps depth in half floats, which round twice by up to this share of the range. */
const HALF_FLOAT_STEP = 2 ** -11;

export type BiasSettings = Pick<TopologyPlan, 'bias' | 'normalBias'> & {
  filter: Filter;
  /** Whether a normal offset may push receivers away from the light, so that a depth bias must do most of its work. */
  hasUnflippedNormals?: boolean;
};

/** Of the filter's reach, with such receivers: the offset along the normal, and the depth bias that outweighs it. */
const UNFLIPPED_SHARES = { normal: 0.3, depth: 1.4 };

function biasTexels({ filter, hasUnflippedNormals }: BiasSettings, radius: number): { normal: number; depth: number } {
  const reach = reachTexels(filter, radius);
  return hasUnflippedNormals
    ? { normal: UNFLIPPED_SHARES.normal * reach, depth: UNFLIPPED_SHARES.depth * reach }
    : { normal: reach, depth: DEPTH_BIAS_TEXELS };
}

export function reachTexels(filter: Filter, radius: number): number {
  return REACH[filter].perRadius * radius + REACH[filter].fixed;
}

const rounding = (filter: Filter): number => (filter === 'vsm' ? 2 * HALF_FLOAT_STEP : 0);

/**
 * Biases one orthographic map. A tap `r` from the centre meets the receiver's own plane up to `r tan θ` nearer to the
 * light, and an offset `b` along the normal clears it by `b / cos θ`: so `b = r` suffices at every angle.
 */
export function biasMap(shadow: LightShadow, texelMetres: number, spanMetres: number, settings: BiasSettings): void {
  const { normal, depth } = biasTexels(settings, shadow.radius);
  shadow.normalBias = settings.normalBias ?? normal * texelMetres;
  shadow.bias = settings.bias ?? -((depth * texelMetres) / spanMetres + rounding(settings.filter));
}

/** Records the texel and biases of a map that `biasMap` has set, under ids that start with `prefix`. */
export function logMap(
  log: SetupLog,
  prefix: string,
  shadow: LightShadow,
  camera: OrthographicCamera,
  settings: BiasSettings,
  mapSize: number = shadow.mapSize.width,
  biasedTexel?: number,
): void {
  const width = camera.right - camera.left;
  log.numbers[`${prefix}.texel`] = derivedQuantity(width / mapSize, 'm', 'the fitted map', 'width / mapSize', {
    width,
    mapSize,
  });
  const [texel, span] = [biasedTexel ?? width / mapSize, camera.far - camera.near];
  const { filter } = settings;
  const { normal, depth } = biasTexels(settings, shadow.radius);
  log.numbers[`${prefix}.normalBias`] =
    settings.normalBias === undefined
      ? derivedQuantity(normal * texel, 'm', `the reach of the ${filter} filter`, 'texels * texel', {
          texels: normal,
          texel,
        })
      : authoredQuantity(settings.normalBias, 'm', 'the config');
  log.numbers[`${prefix}.bias`] =
    settings.bias === undefined
      ? derivedQuantity(
          -((depth * texel) / span + rounding(filter)),
          'depth',
          'texels over the depth range',
          '0 - texels * texel / span - rounding',
          { texels: depth, texel, span, rounding: rounding(filter) },
        )
      : authoredQuantity(settings.bias, 'depth', 'the config');
}

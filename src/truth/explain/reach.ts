import { quantile } from 'simple-statistics';
import type { Triple } from '../../model/config/plan.ts';
import type { LightResult, Needs } from '../../model/evidence/truth.ts';
import { clipOf, depthAlongLight, type MapFacts, texelWidthAt } from '../../model/geometry/light-facts.ts';
import { length, minus } from '../../model/geometry/vector.ts';
import { BLOCKED, type Comparison, someOf } from '../measure/comparison.ts';
import type { Box } from '../rays/casters.ts';

const SHADOW_PROBES = 4000;
/** A caster that shades nothing in view and is this much larger than all that do is a ground, and needs no texels. */
const GROUND_FACTOR = 2;

/** What a map must cover to hold these points. */
export function needsOf({ light }: Comparison, map: MapFacts, points: Triple[]): Needs {
  const rangeOf = (measure: (point: Triple) => number): [number, number] => {
    const values = points.map(measure).filter(Number.isFinite);
    return values.length > 0
      ? [values.reduce((a, b) => Math.min(a, b)), values.reduce((a, b) => Math.max(a, b))]
      : [0, 0];
  };
  const isLamp = light.type === 'point';
  return {
    x: rangeOf((point) => clipOf(map, point)[0]),
    y: rangeOf((point) => clipOf(map, point)[1]),
    depthMetres: rangeOf((point) =>
      isLamp ? Math.max(...minus(point, light.position).map(Math.abs)) : depthAlongLight(light.box, map, point),
    ),
  };
}

const cornersOf = (box: Box): Triple[] =>
  Array.from({ length: 8 }, (_, corner) => [box[corner & 1][0], box[(corner >> 1) & 1][1], box[corner >> 2][2]]);

/** What a light's map has to cover, and how finely, for fitting it. Absent where no shadow falls in view. */
export function reachOf(comparison: Comparison): LightResult['reach'] {
  const { light, implied, rays, sample } = comparison;
  const shadowed = comparison.pixelsThatAre(BLOCKED).filter((pixel) => !implied[pixel]);
  const map = light.maps.at(-1);
  if (!map || shadowed.length === 0) return undefined;
  const probes = someOf(shadowed, SHADOW_PROBES);
  const points = probes.flatMap((pixel) => [
    comparison.surface.positionAt(pixel),
    rays.outcomeAt(pixel).hit?.point as Triple,
  ]);
  const { boxes } = rays.tracer.casters;
  const sizes = boxes.map(([low, high]) => length(minus(high, low)));
  const shading = new Set(probes.map((pixel) => rays.drawIndexAt(pixel)));
  const largest = [...shading].reduce((most, draw) => Math.max(most, sizes[draw]), 0);
  const casting = boxes.filter(
    (_, draw) => sample.geometry.draws[draw].opacity !== 'proxy' && sizes[draw] <= GROUND_FACTOR * largest,
  );
  const texels = probes.map((pixel) => {
    const texelMetres = texelWidthAt(
      light.maps[comparison.mapIndexAt(pixel)] ?? map,
      comparison.surface.positionAt(pixel),
    );
    return { texelMetres, share: texelMetres / comparison.viewMetresAt(pixel) };
  });
  return {
    shadows: needsOf(comparison, map, points),
    casters: needsOf(comparison, map, casting.flatMap(cornersOf)),
    texelMetres: quantile(
      texels.map(({ texelMetres }) => texelMetres),
      0.9,
    ),
    texelShare: quantile(
      texels.map(({ share }) => share),
      0.9,
    ),
    supportTexels: map.supportTexels,
  };
}

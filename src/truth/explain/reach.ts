import { extent, quantile } from 'simple-statistics';
import { someOf } from '../../model/collections.ts';
import type { Triple } from '../../model/config/plan.ts';
import type { LightResult, Needs } from '../../model/evidence/truth.ts';
import { clipOf, depthAlongLight, type MapFacts, texelWidthAt } from '../../model/geometry/light-facts.ts';
import { length, minus } from '../../model/geometry/vector.ts';
import { BLOCKED, type Comparison } from '../measure/comparison.ts';
import type { Box } from '../rays/casters.ts';

const SHADOW_PROBES = 1500;
/** A caster that shades nothing in view and is this much larger than all that do is a ground, and needs no texels. */
const GROUND_FACTOR = 2;

/** What a map must cover to hold these points. */
export function needsOf({ light }: Comparison, map: MapFacts, points: Triple[]): Needs {
  const rangeOf = (measure: (point: Triple) => number): [number, number] => {
    const values = points.map(measure).filter(Number.isFinite);
    return values.length > 0 ? extent(values) : [0, 0];
  };
  const depthOf = (point: Triple): number =>
    light.type === 'point'
      ? Math.max(...minus(point, light.position).map(Math.abs))
      : depthAlongLight(light.box, map, point);
  const [x, y] = [0, 1].map((axis) => rangeOf((point) => clipOf(map, point)[axis]));
  return { x, y, depthMetres: rangeOf(depthOf) };
}

const cornersOf = (box: Box): Triple[] =>
  Array.from({ length: 8 }, (_, corner) => [box[corner & 1][0], box[(corner >> 1) & 1][1], box[corner >> 2][2]]);

/** What a light's map has to cover, and how finely, for fitting it. Absent where no shadow falls in view. */
export function reachOf(comparison: Comparison): LightResult['reach'] {
  const { light, rays, surface } = comparison;
  const [map, probes] = [light.maps.at(-1), someOf(comparison.pixelsThatAre(BLOCKED), SHADOW_PROBES)];
  if (!map || probes.length === 0) return undefined;
  const points = probes.flatMap((pixel) => [surface.positionAt(pixel), rays.outcomeAt(pixel).hit?.point as Triple]);
  const { boxes, geometry } = rays.tracer.casters;
  const sizes = boxes.map(([low, high]) => length(minus(high, low)));
  const shading = new Set(probes.map((pixel) => rays.casterAt(pixel)));
  const largest = geometry.draws.reduce((most, draw, at) => (shading.has(draw) ? Math.max(most, sizes[at]) : most), 0);
  const casting = boxes.filter(
    (_, at) => geometry.draws[at].opacity !== 'proxy' && sizes[at] <= GROUND_FACTOR * largest,
  );
  const texels = probes.map((at) => texelWidthAt(light.maps[comparison.mapIndexAt(at)] ?? map, surface.positionAt(at)));
  const shares = probes.map((pixel, index) => texels[index] / comparison.viewMetresAt(pixel));
  const [shadows, casters] = [points, casting.flatMap(cornersOf)].map((own) => needsOf(comparison, map, own));
  const [texelMetres, texelShare] = [quantile(texels, 0.9), quantile(shares, 0.9)];
  return { shadows, casters, texelMetres, texelShare, supportTexels: map.supportTexels };
}

import { extent, quantile } from 'simple-statistics';
import type { Triple } from '../../model/config/plan.ts';
import type { Fault } from '../../model/evidence/truth.ts';
import type { TruthLight } from '../../model/evidence/truth-sample.ts';
import { clipOf, type MapFacts, metresPerDepth } from '../../model/geometry/light-facts.ts';
import { rowAt } from '../../model/geometry/vector.ts';
import type { Comparison } from './comparison.ts';
import type { ShadowError } from './errors.ts';

const finite = (value: number): number => (Number.isFinite(value) ? value : 0);

function depthAlongLight({ type, box }: TruthLight, map: MapFacts, point: Triple): number {
  return type === 'directional'
    ? box.near + clipOf(map, point)[2] * (box.far - box.near)
    : rowAt(map.worldToClip, 3, point);
}

function faultOf(comparison: Comparison, errors: ShadowError[]): Fault {
  const { sample, light } = comparison;
  const [{ cause, caster, neighbour, suspect: first }] = errors;
  const { map } = first;
  const named = (index: number): Fault['receiver'] => ({
    name: sample.objects[index].name,
    groups: sample.objects[index].groups,
  });
  const mostly = (measure: (error: ShadowError) => number): number => finite(quantile(errors.map(measure), 0.9));
  const points = errors.flatMap(({ suspect, point }) => [suspect.ray.origin, point ?? suspect.ray.origin]);
  const rangeOf = (measure: (known: MapFacts, point: Triple) => number): [number, number] =>
    map ? extent(points.map((point) => finite(measure(map, point)))) : [0, 0];
  return {
    cause,
    pixels: errors.reduce((sum, { pixels }) => sum + pixels.length, 0),
    caster: caster === undefined ? undefined : named(caster),
    receiver: named(comparison.receiverAt(first.pixel).object),
    map: map?.name ?? 'map',
    texelMetres: mostly(({ suspect }) => suspect.texelMetres),
    supportTexels: map?.supportTexels ?? 0,
    depthBias: map?.depthBias ?? null,
    metresPerDepth: map ? mostly(({ suspect: { ray } }) => metresPerDepth(map, ray.origin, ray.direction)) : 0,
    normalBiasMetres: map?.normalBiasMetres ?? 0,
    gapMetres: mostly(({ gapMetres }) => gapMetres ?? 0),
    ageFrames: map?.ageFrames,
    needs: {
      x: rangeOf((known, point) => clipOf(known, point)[0]),
      y: rangeOf((known, point) => clipOf(known, point)[1]),
      depthMetres: rangeOf((known, point) => depthAlongLight(light, known, point)),
    },
    neighbour,
  };
}

/** Errors by cause, caster, receiver and map, largest first. */
export function groupFaults(comparison: Comparison, errors: ShadowError[]): Fault[] {
  const groups = new Map<string, ShadowError[]>();
  for (const error of errors) {
    const key = [
      error.cause,
      error.caster,
      comparison.receiverAt(error.suspect.pixel).object,
      error.suspect.map?.name,
    ].join();
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key)?.push(error);
  }
  return [...groups.values()].map((group) => faultOf(comparison, group)).sort((a, b) => b.pixels - a.pixels);
}

import { quantile, sum } from 'simple-statistics';
import type { Fault } from '../../model/evidence/truth.ts';
import { metresPerDepth } from '../../model/geometry/light-facts.ts';
import type { Comparison } from './comparison.ts';
import type { ShadowError } from './errors.ts';
import { needsOf } from './reach.ts';

const finite = (value: number): number => (Number.isFinite(value) ? value : 0);

function faultOf(comparison: Comparison, errors: ShadowError[]): Fault {
  const { sample } = comparison;
  const [{ cause, caster, neighbour, suspect: first }] = errors;
  const { map } = first;
  const receiver = comparison.receiverAt(first.pixel).object;
  const named = (index: number): Fault['receiver'] => {
    const { name, groups, path, layersMask, material } = sample.objects[index];
    return { name, groups, path, layersMask, material };
  };
  const { flaggedGroups } = sample.objects[caster ?? receiver];
  const weightOf = ({ weight, pixels }: ShadowError): number =>
    weight ?? sum(pixels.map((pixel) => comparison.weightAt(pixel)));
  const mostly = (measure: (error: ShadowError) => number): number => finite(quantile(errors.map(measure), 0.9));
  const points = errors.flatMap(({ suspect, point }) => [suspect.ray.origin, point ?? suspect.ray.origin]);
  return {
    cause,
    pixels: Math.ceil(sum(errors.map(weightOf))),
    caster: caster === undefined ? undefined : named(caster),
    receiver: named(receiver),
    group:
      flaggedGroups[
        cause === 'parity/clipping' ? 'clipShadows' : caster === undefined ? 'receiveShadow' : 'castShadow'
      ],
    map: map?.name ?? 'map',
    texelMetres: mostly(({ suspect }) => suspect.texelMetres),
    texelShare: mostly(({ suspect }) => suspect.texelMetres / suspect.viewMetres),
    supportTexels: map?.supportTexels ?? 0,
    depthBias: map?.depthBias ?? null,
    metresPerDepth: map ? mostly(({ suspect: { ray } }) => metresPerDepth(map, ray.origin, ray.direction)) : 0,
    normalBiasMetres: map?.normalBiasMetres ?? 0,
    gapMetres: mostly(({ gapMetres }) => gapMetres ?? 0),
    ageFrames: map?.ageFrames,
    needs: map ? needsOf(comparison, map, points) : { x: [0, 0], y: [0, 0], depthMetres: [0, 0] },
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

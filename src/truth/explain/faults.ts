import { quantile, sum } from 'simple-statistics';
import { groupBy, largestGroups } from '../../model/collections.ts';
import { type Cause, type Fault, type LightResult, objectSchema } from '../../model/evidence/truth.ts';
import { metresPerDepth } from '../../model/geometry/light-facts.ts';
import type { Measure } from '../measure/measure-light.ts';
import type { PixelFacts } from '../measure/pixel-facts.ts';
import type { Blame } from './cause.ts';
import { errorFactsOf } from './error-facts.ts';
import { needsOf, reachOf } from './reach.ts';
import { type CAUSES, causeOf } from './registry.ts';

/** Some pixels of a measure's error, with their cause. */
export type LabelledError = Blame & { cause: Cause; facts: PixelFacts; pixels: number[] };

export type ExplainedLight = Omit<LightResult, 'overlay' | 'rendered'>;

const named = objectSchema.parse;
const finite = (value: number): number => (Number.isFinite(value) ? value : 0);

function faultOf({ comparison, error }: Measure, errors: LabelledError[]): Fault {
  const { objects } = comparison.sample;
  const [{ cause, caster, neighbour, facts: first }] = errors;
  const [map, receiver] = [first.map, first.receiver.object];
  const flag = cause === 'parity/clipping' ? 'clipShadows' : caster === undefined ? 'receiveShadow' : 'castShadow';
  const mostly = (measure: (error: LabelledError) => number): number => finite(quantile(errors.map(measure), 0.9));
  const points = errors.flatMap(({ facts, point }) => [facts.ray.origin, point ?? facts.ray.origin]);
  return {
    cause,
    neighbour,
    pixels: sum(errors.flatMap(({ pixels }) => pixels.map((pixel) => error[pixel]))),
    caster: caster === undefined ? undefined : named(objects[caster]),
    receiver: named(objects[receiver]),
    group: objects[caster ?? receiver].flaggedGroups[flag],
    map: map?.name ?? 'map',
    texelMetres: mostly(({ facts }) => facts.texelMetres),
    texelShare: mostly(({ facts }) => facts.texelMetres / facts.viewMetres),
    supportTexels: map?.supportTexels ?? 0,
    depthBias: map?.depthBias ?? null,
    metresPerDepth: map ? mostly(({ facts: { ray } }) => metresPerDepth(map, ray.origin, ray.direction)) : 0,
    normalBiasMetres: map?.normalBiasMetres ?? 0,
    gapMetres: mostly(({ gapMetres }) => gapMetres ?? 0),
    ageFrames: map?.ageFrames,
    needs: map ? needsOf(comparison, map, points) : { x: [0, 0], y: [0, 0], depthMetres: [0, 0] },
  };
}

/** Divides a measure's error among causes, casters, receivers and maps. The faults add up to that error, whatever the causes. */
export function explain(measure: Measure, causes: typeof CAUSES): { result: ExplainedLight; errors: LabelledError[] } {
  const { comparison, blocks, wrongShadows, unflagged, figures } = measure;
  const { objects } = comparison.sample;
  const factsOf = errorFactsOf(comparison);
  const errors = [...blocks].map(([facts, pixels]) => ({ ...causeOf(factsOf(facts), causes), facts, pixels }));
  const groups = groupBy(errors, (own) =>
    [own.cause, own.caster, own.facts.receiver.object, own.facts.map?.name].join(),
  );
  const faults = [...groups.values()].map((own) => ({ own, fault: faultOf(measure, own) }));
  faults.sort((a, b) => b.fault.pixels - a.fault.pixels);
  const faultIndices = new Int32Array(wrongShadows.length > 0 ? comparison.truth.length : 0);
  for (const [index, { own }] of faults.entries())
    for (const { pixels } of own) for (const pixel of pixels) faultIndices[pixel] = index;
  const faultAt = (pixel: number): number => faultIndices[pixel];

  const { name, type, topology, range, box, settings, filter, movedAgo } = comparison.light;
  const result: ExplainedLight = {
    ...{ name, type, topology, range, box, settings, filter, ...figures },
    hasMoved: movedAgo !== undefined,
    hasMovers: objects.some(({ changedAgo, isShaderDriven }) => changedAgo !== undefined || isShaderDriven),
    mayMove: comparison.sample.mayMove,
    reach: reachOf(comparison),
    shadowless: unflagged.map((own) => ({ ...named(objects[own.object]), flag: own.flag, pixels: own.pixels.length })),
    faults: faults.map(({ fault }) => fault),
    wrongShadows: wrongShadows.map(({ how, pixels }) => ({ how, fault: largestGroups(pixels, faultAt)[0][0] })),
  };
  return { result, errors };
}

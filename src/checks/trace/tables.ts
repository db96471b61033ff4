import type { CaseEvidence } from '../../model/evidence/case.ts';
import type { MapFootprint, TracePart } from '../../model/evidence/trace.ts';
import type { TraceRow } from '../../model/result/details/trace.ts';
import {
  derivedQuantity,
  measuredQuantity,
  type Quantities,
  type Quantity,
  unavailableQuantity,
} from '../../model/result/quantity.ts';
import { countQuantities } from './counts.ts';
import { rasterQuantities } from './sampled-work.ts';
import { timeSource } from './times.ts';

const SHARED_CALL = 'one render call draws this view and others';

/** Each shadow view's share of the mean frame. */
export function viewRows(part: TracePart, evidence: CaseEvidence): TraceRow[] {
  const source = timeSource(`the mean of ${part.summedFrames} frames`, evidence);
  const time = (ms: number | null, reason: string): Quantity =>
    ms === null ? unavailableQuantity('ms', source, reason) : measuredQuantity(ms / part.summedFrames, 'ms', source);
  return part.views.map(({ key, name, light, role, totals, gpuMs, traversalMs, encodeMs }) => {
    const numbers: Quantities = {};
    for (const count of ['passes', 'clears', 'draws', 'alphaDraws', 'triangles', 'vertices'] as const) {
      numbers[count] = countQuantities(part, role, count, totals[count]).mean;
    }
    const { coveredSamples, overdraw, alphaFragments } = rasterQuantities(
      part.sample,
      [key],
      totals.draws.sum > 0 && totals.blurPasses.sum < totals.passes.sum,
    );
    Object.assign(numbers, { coveredSamples, overdraw, alphaFragments });
    numbers.traversal = time(traversalMs, SHARED_CALL);
    numbers.encode = time(encodeMs, SHARED_CALL);
    numbers.gpu = time(gpuMs, 'its passes have no timestamps');
    return { name, light, numbers };
  });
}

function footprintOf(map: MapFootprint): Quantities {
  const { widthMetres, heightMetres, width, height, supportTexels, depthBias, metresPerDepth } = map;
  const source = `the map's projection${map.atMetres ? `, ${map.atMetres.toPrecision(3)} m from the light` : ''}`;
  const texelMetres = Math.max(widthMetres / width, heightMetres / height);
  const known = {
    texelWidth: derivedQuantity(texelMetres, 'm', source, 'max(widthMetres / width, heightMetres / height)', {
      widthMetres,
      heightMetres,
      width,
      height,
    }),
    filterSupport: derivedQuantity(
      supportTexels * texelMetres,
      'm',
      `the reach of the ${map.filter} filter from its centre`,
      'supportTexels * texelMetres',
      { supportTexels, texelMetres },
    ),
    depthBias:
      depthBias === null
        ? unavailableQuantity('m', source, 'a node computes the bias in the shader')
        : derivedQuantity(depthBias * metresPerDepth, 'm', source, 'depthBias * metresPerDepth', {
            depthBias,
            metresPerDepth,
          }),
    normalBias: measuredQuantity(map.normalBiasMetres, 'm', "read from the map's settings"),
  };
  const unknown = unavailableQuantity('m', source, `a ${map.custom} of the scene's own decides it in the shader`);
  if (map.custom === 'node') return { ...known, filterSupport: unknown, depthBias: unknown, normalBias: unknown };
  return map.custom ? { ...known, filterSupport: unknown } : known;
}

/** Each sampled map's texel, filter and bias in world units. */
export const mapRows = ({ sample }: TracePart): TraceRow[] =>
  sample.maps.map((map) => ({ name: map.name, light: map.light, numbers: footprintOf(map) }));

import type { Fault } from '../../../model/evidence/truth.ts';
import { isWithinSides, texelWidthAt } from '../../../model/geometry/light-facts.ts';
import { BESIDE_CRISP } from '../../measure/comparison.ts';
import type { Blame, Causes } from '../cause.ts';
import { metres, round } from '../changes.ts';
import { type ErrorFacts, RECEIVER } from '../error-facts.ts';

/** Each cascade ends this many times further than the last, so that no border shows more than another. */
const SPLIT_FACTOR = 2.5;

/** The finer map beside the pixel's, or the coarser where there is none. */
function atBorder({ light: { maps }, map, ray, comparison, pixel }: ErrorFacts): Blame {
  const index = maps.indexOf(map);
  const other = maps[index - 1] ?? maps[index + 1];
  const viewDepthMetres = (index > 0 ? other : map).viewDepthMetres?.[1] ?? comparison.surface.depthAt(pixel);
  return { ...RECEIVER, neighbour: { map: other.name, texelMetres: texelWidthAt(other, ray.origin), viewDepthMetres } };
}

const line = ({ neighbour }: Fault): string =>
  `shows a line, ${metres(neighbour?.viewDepthMetres ?? 0)} from the camera,`;

export const seam: Causes = {
  softness: {
    proves: (facts) => facts.comparison.unresolved[facts.pixel] === BESIDE_CRISP && atBorder(facts),
    advise(fault, light) {
      const { map, texelMetres, neighbour } = fault;
      const splits = light.settings?.splits?.map((_, index, all) => round(SPLIT_FACTOR ** (index + 1 - all.length)));
      return {
        problem: `${line(fault)} where crisp shadows turn soft`,
        reason: `Texels jump from ${metres(neighbour?.texelMetres ?? 0)} in ${neighbour?.map} to ${metres(texelMetres)} in ${map}. Spread the splits so that each map is at most three times as coarse as the last, or add a cascade.`,
        light: splits && {
          'shadow.shadowNode.mode': 'custom',
          'shadow.shadowNode.customSplitsCallback': splits.join(', '),
        },
      };
    },
  },
  visibility: {
    // A shadow that is pale in one map of several, or wrong along that map's very side.
    suggests(facts) {
      const { light, map, ray, isBlocked, seen } = facts;
      const isPale = isBlocked && seen < 1 && light.type !== 'point';
      const isAtSide = !isWithinSides(map, ray.origin, map.supportTexels + 1);
      return light.maps.length > 1 && (isPale || isAtSide) && atBorder(facts);
    },
    advise: (fault) => ({
      problem: `${line(fault)} where shadows change between ${fault.neighbour?.map} and ${fault.map}`,
      reason: `Give ${fault.map} the same intensity, casters and depth range as its neighbour, a bias for its own texels, and a border as wide as the filter.`,
    }),
  },
};

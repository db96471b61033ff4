import type { Fault } from '../../../model/evidence/truth.ts';
import { dot, minus } from '../../../model/geometry/vector.ts';
import { TRUTH } from '../../../model/truth-thresholds.ts';
import { GLASS, HOLE } from '../../rays/tracer.ts';
import type { Blame, Causes } from '../cause.ts';
import { metres, round } from '../changes.ts';
import type { ErrorFacts } from '../error-facts.ts';
import { enoughNormalBias, fittingNormalBias, perMap } from '../map-advice.ts';

const lifted = ({ gapMetres }: Fault): string => `has a shadow that starts ${metres(gapMetres)} away from it`;

/** Along the receiver, to the point beneath the nearest blocker. */
const gapOf = ({ outcome, cosine }: ErrorFacts): number =>
  (outcome.hit?.distance ?? 0) * Math.sqrt(1 - Math.min(1, cosine ** 2));

const hasLargeNormalBias = ({ map, texelMetres, viewMetres }: ErrorFacts): boolean =>
  Math.abs(map.normalBiasMetres) > Math.max(TRUTH.plainTexels * texelMetres, TRUTH.thinLine * viewMetres);

/** Whether the biases carry the lookup past the blocker that the map keeps. */
const isPastBlocker = ({ blocker, lookup, ray, depthBiasMetres, supportMetres }: ErrorFacts): boolean =>
  blocker !== undefined && dot(minus(blocker.hit.point, lookup), ray.direction) <= depthBiasMetres + supportMetres;

function displaced(facts: ErrorFacts): Blame | false {
  const { comparison, lookup, isBlocked, receiver, map, cosine } = facts;
  if (!hasLargeNormalBias(facts) || [HOLE, GLASS].includes(facts.outcome.sort)) return false;
  const [met] = comparison.rays.tracer.crossings(comparison.rays.rayFrom(lookup));
  const isMoved = isBlocked ? !met || isPastBlocker(facts) : met !== undefined && met.draw.object !== receiver.object;
  const caster = (facts.blocker?.hit ?? met)?.draw.object;
  return isMoved && { caster, gapMetres: Math.abs(map.normalBiasMetres) / cosine };
}

export const detachment: Causes = {
  'depth-bias': {
    proves: (facts) =>
      facts.depthBiasMetres > Math.max(facts.texelMetres, Math.abs(facts.map.normalBiasMetres)) &&
      isPastBlocker(facts) && { gapMetres: gapOf(facts) },
    remedy: 'less bias',
    advise(fault, light) {
      const { depthBias, metresPerDepth, texelMetres } = fault;
      const near = `at this distance, with the near plane at ${metres(light.box.near)},`;
      const range = light.type === 'directional' ? `over a ${metres(metresPerDepth)} depth range` : near;
      return {
        problem: lifted(fault),
        reason: `A bias of ${-round(depthBias ?? 0)} ${range} is ${metres((depthBias ?? 0) * metresPerDepth)}, and this map's texels are ${metres(texelMetres)}.${perMap(light, fault)}`,
        light: { 'shadow.bias': -round(texelMetres / 2 / metresPerDepth), ...enoughNormalBias(fault) },
      };
    },
  },
  'normal-bias': {
    proves: displaced,
    suggests: (facts) =>
      hasLargeNormalBias(facts) && { gapMetres: Math.abs(facts.map.normalBiasMetres) / facts.cosine },
    remedy: 'less bias',
    advise: (fault, light) => ({
      problem: `has a shadow that is displaced by ${metres(fault.gapMetres)}`,
      reason: `A normalBias of ${metres(fault.normalBiasMetres)} is ${round(fault.normalBiasMetres / fault.texelMetres)} texels.${perMap(light, fault)}`,
      light: { 'shadow.normalBias': fittingNormalBias(fault) },
    }),
  },
  'bias-node': {
    suggests: (facts) => facts.map.depthBias === null && facts.blocker && { gapMetres: gapOf(facts) },
    remedy: 'less bias',
    advise: (fault) => ({
      problem: lifted(fault),
      reason: `The bias comes from a node. One unit of it is ${metres(fault.metresPerDepth)} here, so keep it within about ${-round((2 * fault.texelMetres) / fault.metresPerDepth)}.`,
    }),
  },
};

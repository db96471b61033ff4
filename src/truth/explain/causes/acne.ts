import { metresPerDepth } from '../../../model/geometry/light-facts.ts';
import { dot, scaled } from '../../../model/geometry/vector.ts';
import { TRUTH } from '../../../model/truth-thresholds.ts';
import type { Hit } from '../../rays/hit.ts';
import { type Blame, type CauseDefinition, type Causes, isWebGl } from '../cause.ts';
import { metres, round, roundOutwards } from '../changes.ts';
import { type ErrorFacts, isStipple } from '../error-facts.ts';
import { isOneMap } from '../fit-map.ts';
import { enoughNormalBias, finerFrame, finerValues, perMap, withRange } from '../map-advice.ts';

/** One step of a 24-bit depth buffer, or of the half floats that a variance map keeps. */
const roundingOf = ({ light, map, ray }: ErrorFacts): number =>
  (light.filter === 'vsm' ? 2 ** -11 : 2 ** -23) * metresPerDepth(map, ray.origin, ray.direction);

/** Along the light, across the filter's support. */
const slopeOf = ({ supportMetres, cosine }: ErrorFacts): number =>
  (supportMetres * Math.sqrt(1 - Math.min(1, cosine ** 2))) / cosine;

/** The first caster's triangle within so many metres behind the pixel, as the light sees it. */
const beneath = ({ comparison, ray }: ErrorFacts, distance: number): Hit | undefined =>
  comparison.rays.tracer.crossings({ ...ray, direction: scaled(ray.direction, -1), distance })[0];

/** `WebGLRenderer` moves the lookup along the vertex normal, even on the back of a two-sided surface. */
function isSeenFromBehind(facts: ErrorFacts): boolean {
  const own = isWebGl(facts.light) && beneath(facts, facts.pixelMetres / facts.cosine);
  return Boolean(own && own.draw.visibleSide === 'both' && dot(own.normal, facts.normal) < 0);
}

/**
 * The tests for a receiver that is in the map with less bias than its slope asks for, where `applies`.
 * @param direction The share of its normal bias that lifts it.
 */
function shortBias(applies: (facts: ErrorFacts) => boolean, direction = 1): CauseDefinition {
  const suggests = (facts: ErrorFacts): Blame | false => {
    const { isBlocked, receiver, depthBiasMetres, map, cosine } = facts;
    const lift = (direction * map.normalBiasMetres) / cosine;
    const needed = receiver.castsLitFaces ? slopeOf(facts) + roundingOf(facts) : 0;
    const isShort = !isBlocked && receiver.casts && depthBiasMetres + lift < needed && applies(facts);
    return isShort && { caster: receiver.object, gapMetres: needed - lift };
  };
  return { proves: (own) => isStipple(own) && !own.isCoarse && suggests(own), suggests, problem: 'shadows itself' };
}

const tooLittleBias = shortBias(() => true);

export const acne: Causes = {
  'no-normals': {
    ...shortBias(({ light, receiver }) => isWebGl(light) && !receiver.hasNormals, 0),
    reason: 'Its geometry has no normals, so normalBias has no direction to push along.',
    objects: { 'geometry.computeVertexNormals()': true },
    advise: (fault) => ({ light: fault.normalBiasMetres > fault.texelMetres ? {} : enoughNormalBias(fault) }),
  },
  'back-face': {
    ...shortBias(isSeenFromBehind, -1),
    reason: 'It is two-sided and lit from its back, where a normal bias pushes the wrong way. It needs a depth bias.',
    advise: (fault) => ({ light: { 'shadow.bias': -roundOutwards((1.25 * fault.gapMetres) / fault.metresPerDepth) } }),
  },
  precision: {
    ...shortBias((facts) => roundingOf(facts) > slopeOf(facts) && facts.depthBiasMetres >= 0),
    problem: 'shadows itself because the depth range is too long for its precision',
    advise({ needs }, light) {
      const [[least, most], { near, far }] = [needs.depthMetres, light.box];
      const reason = `The map spans ${metres(near)} to ${metres(far)}, and these receivers lie at ${metres(least)} to ${metres(most)}.`;
      return {
        reason,
        light: withRange(light, light.type === 'directional' ? near : round(least / 10), round(most * 2)),
      };
    },
  },
  bias: {
    ...tooLittleBias,
    suggests(facts) {
      const { receiver, isBlocked, supportMetres, texelMetres, cosine } = facts;
      if (receiver.casts) return tooLittleBias.suggests?.(facts) || (isStipple(facts) && { caster: receiver.object });
      // As a floor lies under a rug.
      const floor = !isBlocked && beneath(facts, (supportMetres + TRUTH.plainTexels * texelMetres) / cosine);
      return floor && { caster: floor.draw.object };
    },
    remedy: 'more bias',
    advise(fault, light) {
      const isWrongSign = (fault.depthBias ?? 0) < 0;
      // On a map that is nearly coarse, a bias as long as its texels would detach the shadows.
      const isNearlyCoarse = (fault.texelShare ?? 0) > TRUTH.fineTexel / 2 && isOneMap(light);
      const finer = isNearlyCoarse && finerValues(light, finerFrame(fault, light, TRUTH.fineTexel));
      return {
        reason: `${isWrongSign ? 'A positive bias pushes surfaces into their own shadow. ' : ''}Texels are ${metres(fault.texelMetres)} here and the filter reaches ${round(fault.supportTexels)} of them, but normalBias is ${metres(fault.normalBiasMetres)}.${perMap(light, fault)}`,
        light: { ...enoughNormalBias(fault), ...finer, ...(isWrongSign && { 'shadow.bias': 0 }) },
      };
    },
  },
};

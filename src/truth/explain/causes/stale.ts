import type { ObjectFacts } from '../../../model/evidence/truth-sample.ts';
import { dot, unit } from '../../../model/geometry/vector.ts';
import { type Advice, type CauseDefinition, type Causes, isWebGl } from '../cause.ts';
import { ageOf, casterOver, casterThat, type ErrorFacts, isNewerThanMap, isStipple } from '../error-facts.ts';

/** A map's axis is off from its light's by less than 0.025° through rounding. */
const TURNED_COSINE = Math.cos((0.025 * Math.PI) / 180);

/** A shader may have changed the object since it was drawn, and a cache can draw a caster anew yet keep its old shadow. */
export function mayBeStale(object: ObjectFacts, facts: ErrorFacts): boolean {
  const isRegional = facts.map.ageFrames === undefined || facts.light.topology === 'custom';
  return (object.isShaderDriven && ageOf(object, facts) > 0) || (isRegional && object.changedAgo !== undefined);
}

const SWITCHED_OFF =
  '`renderer.shadowMap.enabled` was switched off, and the materials go on reading the last map. To end shadows, also set `needsUpdate` on every material. To save time, shrink the map and leave them on.';
const FROZEN =
  '`renderer.shadowMap.autoUpdate` is off, as under BakeShadows. Set `renderer.shadowMap.needsUpdate = true` after each change, or redraw in every frame.';

/** The switch that keeps the map as it is: the renderer's, or else the light's `flag`. */
function redraw(what: string, flag: 'autoUpdate' | 'needsUpdate'): CauseDefinition['advise'] {
  return ({ ageFrames }, light): Advice => {
    const problem = `${what}${ageFrames ? `: the map is ${ageFrames} ${ageFrames > 1 ? 'frames' : 'frame'} old` : ''}`;
    const { isEnabled, isFrozen } = light.settings ?? {};
    if (isEnabled === false) return { problem, reason: SWITCHED_OFF, renderer: { 'shadowMap.enabled': true } };
    if (isWebGl(light) && isFrozen) return { problem, reason: FROZEN, renderer: { 'shadowMap.autoUpdate': true } };
    return { problem, light: flag === 'needsUpdate' || ageFrames ? { [`shadow.${flag}`]: true } : {} };
  };
}

export const stale: Causes = {
  'never-drawn': {
    proves: ({ light }) => light.maps.length === 0,
    reason: 'With autoUpdate off, ask for the first map once the scene is built.',
    advise: redraw('reads a map that was never drawn', 'needsUpdate'),
  },
  light: {
    proves: ({ light, map: { worldToClip: m, ageFrames = 0 } }) =>
      (light.type === 'directional' && -dot(unit([m[2], m[6], m[10]]), light.towardsLight) < TURNED_COSINE) ||
      (light.movedAgo !== undefined && light.movedAgo < ageFrames),
    reason: 'Request a redraw (needsUpdate) whenever the light or its target moves, or redraw in every frame.',
    advise: redraw('is shadowed from where the light used to be', 'autoUpdate'),
  },
  'returned-pose': {
    suggests: (facts) =>
      facts.map.ageFrames === 0 && !isStipple(facts) && casterThat(facts, ({ isBackUnnoticed }) => isBackUnnoticed),
    problem: 'is back exactly at an earlier pose, and one pass still draws it at its last',
    reason: 'Up to r185, three misses a return to an earlier matrix. Upgrade, or let the pose differ by a millimetre.',
  },
  caster: {
    proves: (facts) =>
      facts.blocker
        ? facts.isCovered && facts.blocker.absence === 'newer'
        : !(isStipple(facts) && facts.receiver.castsLitFaces) && casterOver(facts, (own) => isNewerThanMap(own, facts)),
    // A shadow that a cache has left behind is wholly wrong. Specks on a caster that happens to move are not.
    suggests: (facts) =>
      (Boolean(facts.map.ageFrames) || facts.comparison.differenceAt(facts.pixel) > 0.95) &&
      casterThat(facts, (object) => mayBeStale(object, facts), 1),
    reason: 'Redraw in every frame, or set needsUpdate (or invalidate the cache) whenever a caster changes.',
    advise: redraw('has changed and its shadow has not', 'autoUpdate'),
  },
};

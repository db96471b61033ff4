import { threshold } from '../../model/thresholds.ts';
import { eachHistory, type Rule } from './rule.ts';

export const frozenMaps: Rule = {
  id: 'frozen-maps',
  description: "Casters move while `renderer.shadowMap.autoUpdate` is off, as it is under drei's `BakeShadows`.",
  kind: 'stale',
  renderers: ['webgl'],
  find: eachHistory(
    ({ frozenFrames, ignoredUpdates }, { frames }) =>
      frozenFrames >= threshold('rules.leastRepeats') && {
        verdict: ignoredUpdates > 0 ? 'fail' : 'warn',
        message: `Casters changed in ${frozenFrames} of ${frames} frames in which \`renderer.shadowMap.autoUpdate = false\` kept its map as it was${ignoredUpdates > 0 ? ", which the light's own `needsUpdate` does not override" : ''}.`,
        hint: 'Set `renderer.shadowMap.needsUpdate = true` whenever a caster or a light moves, or turn `autoUpdate` on.',
      },
  ),
};

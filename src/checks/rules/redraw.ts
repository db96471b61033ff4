import { threshold } from '../../model/thresholds.ts';
import { ANY_RENDERER, eachHistory, isOurSetUp, type Rule, runsOurNodes } from './rule.ts';

export const redraw: Rule = {
  id: 'redraw',
  description: 'Maps of many draws or triangles are drawn again though no caster and no map has changed.',
  kind: 'redraw',
  renderers: ANY_RENDERER,
  find: eachHistory(
    ({ idleRedraws, idleDraws, idleTriangles }, facts) =>
      !isOurSetUp(facts) &&
      idleRedraws >= threshold('rules.leastRepeats') &&
      idleRedraws >= facts.frames * threshold('rules.redrawShare') &&
      idleDraws + idleTriangles / threshold('compare.trianglesPerDraw') >=
        idleRedraws * threshold('rules.leastIdleDraws') && {
        verdict: 'warn',
        message: `Its maps were drawn in ${idleRedraws} of ${facts.frames} frames in which nothing had changed: ${idleDraws} draws and ${idleTriangles} triangles for the same result.`,
        hint: `Set \`shadow.autoUpdate = false\`, and \`shadow.needsUpdate = true\` when a caster or the light moves${runsOurNodes(facts) ? '; or use ClipmapShadowNode, which notices by itself' : ''}.`,
      },
  ),
};

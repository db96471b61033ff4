import { eachHistory, NODE_RENDERERS, type Rule } from './rule.ts';

export const csmIgnoredUpdate: Rule = {
  id: 'csm-ignored-update',
  description: "`needsUpdate` on a CSM's light, which its cascades never see.",
  renderers: NODE_RENDERERS,
  find: eachHistory(
    ({ ignoredUpdates }, { frames }) =>
      ignoredUpdates > 0 && {
        verdict: 'fail',
        message: `Casters moved in ${ignoredUpdates} of ${frames} frames and \`shadow.needsUpdate\` was set, but its cascades were not drawn.`,
        hint: 'Set `needsUpdate` on each of `csm.lights[i].shadow`: they hold copies of the shadow.',
      },
  ),
};

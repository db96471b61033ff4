import { eachLight, NODE_RENDERERS, type Rule } from './rule.ts';

export const csmLostFilter: Rule = {
  id: 'csm-lost-filter',
  description: 'CSM does not hand `filterNode` to its cascades.',
  renderers: NODE_RENDERERS,
  until: 187,
  find: eachLight(
    ({ csm, shadow, parts }) =>
      csm &&
      shadow.hasFilterNode &&
      parts.some((part) => !part.hasFilterNode) && {
        verdict: 'fail',
        message: `Its \`filterNode\` never runs: its ${parts.length} cascades use the renderer's filter.`,
        hint: 'Set `filterNode` on each of `csm.lights[i].shadow` before their first build, or use r188 or later.',
      },
  ),
};

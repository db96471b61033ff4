import { eachLight, NODE_RENDERERS, type Rule } from './rule.ts';

export const lateAttach: Rule = {
  id: 'late-attach',
  description: "A `shadowNode` set after the light's first render, which three ignores.",
  renderers: NODE_RENDERERS,
  find: eachLight(
    (light) =>
      light.attached === 'node' &&
      light.built !== 'none' &&
      !light.isAttachedBuilt && {
        verdict: 'fail',
        message: `Its \`shadow.shadowNode\` was set after its first render, so materials still use the ${light.built} node that they were built with.`,
        hint: 'Attach the node before the first render or compile. To change it later, draw 1 frame with `castShadow` off.',
      },
  ),
};

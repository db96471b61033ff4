import { eachLight, figure, NODE_RENDERERS, type Rule, texelMetres } from './rule.ts';

export const csmBiasNode: Rule = {
  id: 'csm-bias-node',
  description: 'A `biasNode` replaces the bias that CSM scales for each cascade.',
  renderers: NODE_RENDERERS,
  find: eachLight(
    ({ csm, shadow, parts }) =>
      csm &&
      parts.length > 1 &&
      shadow.hasBiasNode &&
      parts.every((part) => part.hasBiasNode) && {
        verdict: 'warn',
        message: `Its \`biasNode\` applies unscaled to all cascades, whose texels run from ${figure(texelMetres(parts[0]))} to ${figure(texelMetres(parts[parts.length - 1]))} m.`,
        hint: `Use \`shadow.bias\`, which CSM multiplies by 1 to ${parts.length}, or give each of \`csm.lights[i].shadow\` a node of its own.`,
      },
  ),
};

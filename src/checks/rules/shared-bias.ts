import { threshold } from '../../model/thresholds.ts';
import { eachLight, figure, NODE_RENDERERS, type Rule, texelMetres } from './rule.ts';

const UNLIKE_RATIO = threshold('rules.unlikeMaps');

export const sharedBias: Rule = {
  id: 'shared-bias',
  description: 'One `normalBias` for cascades whose texels differ fourfold or more.',
  renderers: NODE_RENDERERS,
  find: eachLight(({ csm, parts }) => {
    if (!csm || parts.length < 2) return undefined;
    const [first, last] = [parts[0], parts[parts.length - 1]];
    const [fine, coarse] = [texelMetres(first), texelMetres(last)];
    if (first.normalBias === 0 || first.normalBias !== last.normalBias || coarse < UNLIKE_RATIO * fine)
      return undefined;
    return {
      verdict: 'warn',
      message: `Its \`normalBias\` of ${figure(first.normalBias)} m is ${figure(first.normalBias / fine)} texels in the first cascade and ${figure(first.normalBias / coarse)} in the last.`,
      hint: `Give each of \`csm.lights[i].shadow\` about two of its own texels: ${parts.map((part) => figure(2 * texelMetres(part))).join(', ')} m.`,
    };
  }),
};

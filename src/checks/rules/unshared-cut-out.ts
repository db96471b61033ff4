import { eachMesh, NODE_RENDERERS, type Rule } from './rule.ts';

export const unsharedCutOut: Rule = {
  id: 'unshared-cut-out',
  description: 'A cut-out made with `opacityNode` or `alphaTestNode`, which the shadow pass does not read.',
  renderers: NODE_RENDERERS,
  find: eachMesh('unshared-cut-out', () => ({
    verdict: 'warn',
    message: 'It is cut out with `opacityNode` or `alphaTestNode`, which the shadow pass ignores.',
    hint: "Put the cut-out in `maskNode`, or in `colorNode`'s alpha with an `alphaTest` such as 0.5: both passes read those.",
  })),
};

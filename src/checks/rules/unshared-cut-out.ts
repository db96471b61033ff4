import { cutOutAdvice } from '../../model/config/renderers.ts';
import { eachMesh, NODE_RENDERERS, type Rule } from './rule.ts';

export const unsharedCutOut: Rule = {
  id: 'unshared-cut-out',
  description: 'A cut-out made with `opacityNode` or `alphaTestNode`, which the shadow pass does not read.',
  renderers: NODE_RENDERERS,
  find: eachMesh('unshared-cut-out', (_mesh, _lights, revision) => ({
    verdict: 'warn',
    message: 'It is cut out with `opacityNode` or `alphaTestNode`, which the shadow pass ignores.',
    hint: cutOutAdvice(revision),
  })),
};

import { ANY_RENDERER, type Rule } from './rule.ts';

export const pcfSoftRemoved: Rule = {
  id: 'pcf-soft-removed',
  description:
    '`PCFSoftShadowMap` where it has been removed: from WebGLRenderer in r182, and from WebGPURenderer in r186.',
  renderers: ANY_RENDERER,
  from: 182,
  find: ({ renderer, rendererKind, revision }) =>
    renderer.filter !== 'pcf-soft' || (rendererKind !== 'webgl' && revision < 186)
      ? []
      : [
          {
            verdict: 'warn',
            message: `The renderer asks for PCFSoftShadowMap; r${revision} has none, and uses ${revision === 182 ? 'no filter' : 'PCF'}.`,
            hint: 'Select PCFShadowMap. A `shadow.radius` of about 1.5 texels gives a like softness.',
          },
        ],
};

import type { Rule } from './rule.ts';

export const pcfSoftRemoved: Rule = {
  id: 'pcf-soft-removed',
  description: '`PCFSoftShadowMap` on a revision that has removed it.',
  from: 186,
  find: ({ renderer, revision }) =>
    renderer.filter !== 'pcf-soft'
      ? []
      : [
          {
            verdict: 'warn',
            message: `The renderer asks for PCFSoftShadowMap; r${revision} has none, and uses PCF.`,
            hint: 'Select PCFShadowMap. A `shadow.radius` of about 1.5 texels gives a like softness.',
          },
        ],
};

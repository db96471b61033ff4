import { eachLight, NODE_RENDERERS, type Rule } from './rule.ts';

export const sunVsm: Rule = {
  id: 'sun-vsm',
  description: '`SunLight` with VSM, which falls back to PCF.',
  renderers: NODE_RENDERERS,
  from: 186,
  find: eachLight(
    ({ type }, { renderer }) =>
      type === 'sun' &&
      renderer.filter === 'vsm' && {
        verdict: 'warn',
        message:
          'SunLight cannot blur its 2 cascades, so it filters with PCF, yet draws receivers and front faces as for VSM.',
        hint: 'Select PCFShadowMap, and soften with `shadow.radius`.',
      },
  ),
};

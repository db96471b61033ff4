import { eachLight, type Rule } from './rule.ts';

export const ignoredShadowNode: Rule = {
  id: 'ignored-shadow-node',
  description: 'A `shadowNode`, which only WebGPURenderer reads.',
  renderers: ['webgl'],
  find: eachLight(
    ({ attached }) =>
      attached === 'node' && {
        verdict: 'fail',
        message: 'It has a `shadow.shadowNode`, which WebGLRenderer ignores: it draws a plain map in its place.',
        hint: "Use WebGPURenderer. shadowcheck's own nodes need three r185 or later.",
      },
  ),
};

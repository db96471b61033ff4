import { eachLight, NODE_RENDERERS, type Rule } from './rule.ts';

export const disposedLight: Rule = {
  id: 'disposed-light',
  description: 'A light that was disposed and left in the scene.',
  renderers: NODE_RENDERERS,
  until: 186,
  find: eachLight(
    ({ isDisposed }, { revision, thrown }) =>
      isDisposed &&
      thrown !== undefined && {
        verdict: 'fail',
        message: `It was disposed and is still in the scene; r${revision} then throws at the next render.`,
        hint: 'Remove the light from the scene before `dispose()`. From r187 three rebuilds the map by itself.',
      },
  ),
};

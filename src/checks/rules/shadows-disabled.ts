import { ANY_RENDERER, eachLight, type Rule } from './rule.ts';

export const shadowsDisabled: Rule = {
  id: 'shadows-disabled',
  description: 'Lights ask for shadows while `renderer.shadowMap.enabled` is off.',
  renderers: ANY_RENDERER,
  find: eachLight(
    (_, { renderer }) =>
      !renderer.shadowsEnabled && {
        verdict: 'fail',
        message: 'It has `castShadow` on, but the renderer draws no shadows at all.',
        hint: 'Set `renderer.shadowMap.enabled = true` before the first render.',
      },
  ),
};

import { ANY_RENDERER, eachLight, figure, type Rule } from './rule.ts';

export const detachedTarget: Rule = {
  id: 'detached-target',
  description: "A light's target was moved, but is in no scene, so the light does not turn.",
  renderers: ANY_RENDERER,
  find: eachLight(
    ({ targetLagMetres }) =>
      targetLagMetres > 0 && {
        verdict: 'warn',
        message: `It aims ${figure(targetLagMetres)} m from its target's position, whose world matrix nothing updates.`,
        hint: 'Add `light.target` to the scene.',
      },
  ),
};

import { ANY_RENDERER, eachHistory, type Rule } from './rule.ts';

export const firstFrame: Rule = {
  id: 'first-frame',
  description: 'The first frame is drawn with maps that are not yet in place.',
  renderers: ANY_RENDERER,
  find: eachHistory(
    ({ firstFrameDiffers }, { renderer, revision }) =>
      firstFrameDiffers && {
        verdict: 'warn',
        frame: 0,
        message: 'Its shadows are wrong in the first frame: drawing that frame again moves its maps.',
        hint:
          renderer.reversedDepth && revision < 187
            ? `r${revision} reverses a shadow camera only after its first use. Draw 1 frame before showing the canvas, or use r187 or later.`
            : 'Place the light and its cascades before the first render, or draw 1 frame before showing the canvas.',
      },
  ),
};

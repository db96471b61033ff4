import { eachLight, NODE_RENDERERS, type Rule } from './rule.ts';

export const tileReversedDepth: Rule = {
  id: 'tile-reversed-depth',
  description: 'Tile under reversed depth, which inverts its shadows.',
  renderers: NODE_RENDERERS,
  until: 186,
  find: eachLight(
    ({ tile }, { renderer, revision }) =>
      tile &&
      renderer.reversedDepth && {
        verdict: 'fail',
        message: `On r${revision} TileShadowNode compares depth the normal way round, so reversed depth inverts its shadows.`,
        hint: 'Turn `reversedDepthBuffer` off, or use r187 or later.',
      },
  ),
};

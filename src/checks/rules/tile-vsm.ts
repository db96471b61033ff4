import { eachLight, NODE_RENDERERS, type Rule } from './rule.ts';

export const tileVsm: Rule = {
  id: 'tile-vsm',
  description: 'Tile with VSM, which it does not support.',
  renderers: NODE_RENDERERS,
  find: eachLight(
    ({ tile, parts }, { renderer }) =>
      tile &&
      renderer.filter === 'vsm' && {
        verdict: 'fail',
        message: `TileShadowNode never blurs its ${parts.length} tiles, so VSM has nothing to read.`,
        hint: 'Select PCFShadowMap, or use 1 map or CSM for VSM.',
      },
  ),
};

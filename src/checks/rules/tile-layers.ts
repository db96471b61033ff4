import { eachLight, NODE_RENDERERS, type Rule } from './rule.ts';

export const tileLayers: Rule = {
  id: 'tile-layers',
  description: 'Tile draws only the casters on layer 0.',
  renderers: NODE_RENDERERS,
  until: 186,
  find: eachLight(
    ({ tile }) =>
      tile &&
      tile.unseenCasters.length > 0 && {
        verdict: 'fail',
        object: tile.unseenCasters[0],
        message: `Casters that are not on layer 0 cast nothing into its tiles: ${tile.unseenCasters.join(', ')}.`,
        hint: "Enable layer 0 on them, or their layers on the node's `cameraArray`; or use r187 or later.",
      },
  ),
};

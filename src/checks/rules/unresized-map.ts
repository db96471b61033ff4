import { dimensions, eachLight, type Rule } from './rule.ts';

export const unresizedMap: Rule = {
  id: 'unresized-map',
  description: '`mapSize` changed after the map was made, which keeps its old size.',
  renderers: ['webgl'],
  until: 185,
  find: eachLight(
    ({ shadow, hasStaleMapSize }) =>
      hasStaleMapSize && {
        verdict: 'fail',
        message: `Its \`mapSize\` is now ${dimensions(shadow.mapSize)}, but its map was made at another size, so its shadows are scaled out of place.`,
        hint: 'After changing `mapSize`, call `light.shadow.map.dispose()` and set `light.shadow.map = null`.',
      },
  ),
};

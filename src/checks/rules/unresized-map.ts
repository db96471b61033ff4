import { FIRST_REVISION_WITH_CUBE_MAPS } from '../../model/config/renderers.ts';
import { dimensions, eachLight, type Rule } from './rule.ts';

export const unresizedMap: Rule = {
  id: 'unresized-map',
  description: '`mapSize` changed after the map was made, which keeps its old size.',
  renderers: ['webgl'],
  until: 185,
  find: eachLight(({ type, shadow, hasStaleMapSize }, { revision }) => {
    // A cube map's faces are drawn whole, whatever their size.
    const isInPlace = type === 'point' && revision >= FIRST_REVISION_WITH_CUBE_MAPS;
    const effect = isInPlace ? 'the change has no effect on its sharpness' : 'its shadows are scaled out of place';
    return (
      hasStaleMapSize && {
        verdict: isInPlace ? 'warn' : 'fail',
        message: `Its \`mapSize\` is now ${dimensions(shadow.mapSize)}, but its map was made at another size, so ${effect}.`,
        hint: 'After changing `mapSize`, call `light.shadow.map.dispose()` and set `light.shadow.map = null`.',
      }
    );
  }),
};

import { dimensions, eachLight, NODE_RENDERERS, type Rule } from './rule.ts';

export const ignoredSetting: Rule = {
  id: 'ignored-setting',
  description: '`mapSize` or `cascades` changed after CSM or Tile had copied it.',
  renderers: NODE_RENDERERS,
  find: eachLight(({ shadow, parts, csm }) => {
    if (parts.length === 0) return undefined;
    const hint = 'Set it before the first render, or dispose the node and attach a new one.';
    if (csm && csm.cascadeCount !== parts.length) {
      return {
        verdict: 'warn',
        message: `Its CSM asks for ${csm.cascadeCount} cascades and was built with ${parts.length}.`,
        hint,
      };
    }
    const wanted = dimensions(shadow.mapSize);
    if (parts.some(({ mapSize }) => dimensions(mapSize) === wanted)) return undefined;
    return {
      verdict: 'warn',
      message: `Its \`mapSize\` is ${wanted}, but its node draws ${dimensions(parts[0].mapSize)} maps.`,
      hint,
    };
  }),
};

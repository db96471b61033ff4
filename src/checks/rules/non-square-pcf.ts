import { dimensions, eachLight, figure, NODE_RENDERERS, type Rule } from './rule.ts';

export const nonSquarePcf: Rule = {
  id: 'non-square-pcf',
  description: 'PCF on a map that is not square: its radius is scaled by the width on both axes.',
  renderers: NODE_RENDERERS,
  until: 186,
  find: eachLight(({ type, shadow: { mapSize, radius, hasFilterNode } }, { renderer, revision }) => {
    const [width, height] = mapSize;
    const isPcf = renderer.filter === 'pcf' || (renderer.filter === 'pcf-soft' && revision > 185);
    if (!isPcf || hasFilterNode || type === 'point' || width === height) return undefined;
    return {
      verdict: 'warn',
      message: `On its ${dimensions(mapSize)} map, PCF reaches ${figure(radius)} texels across and ${figure((radius * height) / width)} up.`,
      hint: `Use a square map, such as ${dimensions([width, width])}, or r187 or later, which scales each axis.`,
    };
  }),
};

import { dimensions, eachLight, figure, NODE_RENDERERS, type Rule } from './rule.ts';

export const wideMapType: Rule = {
  id: 'wide-map-type',
  description: 'A float `mapType` with no transmitted colour: it widens the unused colour target, never depth.',
  renderers: NODE_RENDERERS,
  find: eachLight(
    ({ shadow }, { renderer }) =>
      shadow.hasWideMapType &&
      !renderer.transmitted && {
        verdict: 'warn',
        message: `Its \`mapType\` applies to the colour of the ${dimensions(shadow.mapSize)} map, which nothing reads. Depth stays at 24 bits.`,
        hint: `Remove \`mapType\`. For precision, tighten the depth range, now ${figure(shadow.far - shadow.near)} m.`,
      },
  ),
};

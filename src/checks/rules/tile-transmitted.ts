import { eachLight, NODE_RENDERERS, type Rule, transmitsColour } from './rule.ts';

export const tileTransmitted: Rule = {
  id: 'tile-transmitted',
  description: 'Tile with transmitted colour, for which it has only a red channel.',
  renderers: NODE_RENDERERS,
  until: 187,
  find: eachLight(({ tile }, facts, moment) => {
    if (!tile || !facts.renderer.transmitted) return undefined;
    const vanishes = facts.revision > 185;
    return {
      verdict: vanishes || transmitsColour(facts, moment) ? 'fail' : 'warn',
      message: `TileShadowNode keeps 1 channel of transmitted colour, not 4${vanishes ? `, and on r${facts.revision} its shadows vanish` : ''}.`,
      hint: 'Turn `renderer.shadowMap.transmitted` off, or use r188 or later.',
    };
  }),
};

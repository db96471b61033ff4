import { threshold } from '../../model/thresholds.ts';
import { eachLight, figure, NODE_RENDERERS, type Rule, texelMetres } from './rule.ts';

const UNSEEN_RADIUS = threshold('rules.gutterRadius');

export const tileGutter: Rule = {
  id: 'tile-gutter',
  description: 'A wide filter on Tile, whose layers have no gutter for it.',
  renderers: NODE_RENDERERS,
  find: eachLight(({ tile, parts }, { renderer }) => {
    if (!tile || parts.length < 2 || renderer.filter !== 'pcf' || parts[0].radius <= UNSEEN_RADIUS) return undefined;
    const { radius } = parts[0];
    return {
      verdict: 'warn',
      message: `Within ${figure(radius * texelMetres(parts[0]))} m of a border between its tiles, PCF of radius ${figure(radius)} reads the edge texel in place of the neighbour.`,
      hint: `Keep \`shadow.radius\` at ${UNSEEN_RADIUS} or less, or use 1 larger map.`,
    };
  }),
};

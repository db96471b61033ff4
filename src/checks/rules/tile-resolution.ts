import { dimensions, eachLight, NODE_RENDERERS, type Rule } from './rule.ts';

export const tileResolution: Rule = {
  id: 'tile-resolution',
  description: "Tile's `resolution` differs from the light's `mapSize`.",
  renderers: NODE_RENDERERS,
  find: eachLight(({ tile, parts }, { revision }) => {
    if (!tile || parts.length === 0) return undefined;
    const [resolution, mapSize] = [dimensions(tile.resolution), dimensions(parts[0].mapSize)];
    if (resolution === mapSize) return undefined;
    const corrupts = revision === 187;
    return {
      verdict: corrupts ? 'fail' : 'warn',
      message: `Its tiles have a \`resolution\` of ${resolution} and a \`mapSize\` of ${mapSize}: ${corrupts ? 'on r187 that corrupts the shadows' : '`mapSize` wins'}.`,
      hint: `Drop \`resolution\`, and set \`shadow.mapSize\` to ${resolution} before creating the node.`,
    };
  }),
};

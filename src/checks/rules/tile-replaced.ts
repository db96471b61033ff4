import { eachHistory, NODE_RENDERERS, type Rule } from './rule.ts';

export const tileReplaced: Rule = {
  id: 'tile-replaced',
  description: 'A Tile node replaced by another on the same light, which raises validation errors.',
  renderers: NODE_RENDERERS,
  until: 186,
  find: eachHistory(
    ({ tileReplacedAt }, { revision, hasValidationErrors }) =>
      tileReplacedAt !== undefined && {
        verdict: hasValidationErrors ? 'fail' : 'warn',
        frame: tileReplacedAt,
        message: `Its TileShadowNode was replaced in frame ${tileReplacedAt}; r${revision} keeps resources of the old one.`,
        hint: 'Keep 1 node for the life of the light, or use r187 or later.',
      },
  ),
};

import { dimensions, eachHistory, NODE_RENDERERS, type Rule } from './rule.ts';

export const liveMapSize: Rule = {
  id: 'live-map-size',
  description: '`mapSize` changed after the map was built, which raises validation errors.',
  renderers: NODE_RENDERERS,
  until: 185,
  find: eachHistory(
    ({ resized }, { hasValidationErrors, revision }) =>
      resized && {
        verdict: hasValidationErrors ? 'fail' : 'warn',
        frame: resized.frame,
        message: `Its map went from ${dimensions(resized.from)} to ${dimensions(resized.to)} while in use; r${revision} goes on sampling the destroyed texture.`,
        hint: `Set ${dimensions(resized.to)} before the first render, or replace the light and dispose the old one. r186 resizes a live map.`,
      },
  ),
};

import { ANY_RENDERER, eachLight, figure, type Rule } from './rule.ts';

export const staleProjection: Rule = {
  id: 'stale-projection',
  description: 'The shadow camera was changed after its first render without `updateProjectionMatrix()`.',
  renderers: ANY_RENDERER,
  find: eachLight(
    ({ hasStaleProjection, shadow: { extentMetres, near, far } }) =>
      hasStaleProjection &&
      extentMetres !== null && {
        verdict: 'warn',
        message: `Its shadow camera asks for ${extentMetres.map(figure).join(' by ')} m from ${figure(near)} to ${figure(far)} m, but the map still uses the projection from before.`,
        hint: 'Call `light.shadow.camera.updateProjectionMatrix()` after changing the camera.',
      },
  ),
};

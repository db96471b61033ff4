import { eachHistory, NODE_RENDERERS, type Rule } from './rule.ts';

export const csmLateFrame: Rule = {
  id: 'csm-late-frame',
  description: 'CSM places its cascades a frame after the camera has moved.',
  renderers: NODE_RENDERERS,
  until: 185,
  find: eachHistory(
    ({ lateFrames }, { frames }) =>
      lateFrames > 0 && {
        verdict: 'warn',
        message: `In ${lateFrames} of ${frames} frames its cascades were drawn where the camera had been. After a cut, 1 frame lacks shadows.`,
        hint: 'Call `camera.updateMatrixWorld()` and `csm.updateBefore()` before each render, or use r186 or later.',
      },
  ),
};

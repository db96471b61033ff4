import { orUse } from '../../model/config/renderers.ts';
import { eachHistory, NODE_RENDERERS, type Rule } from './rule.ts';

export const sharedFit: Rule = {
  id: 'shared-fit',
  description: 'Several cameras draw the scene with maps that were fitted for one.',
  renderers: NODE_RENDERERS,
  find: eachHistory(
    ({ sharedFit }, { revision, rendererKind }) =>
      sharedFit && {
        verdict: sharedFit.isOnScreen ? 'fail' : 'warn',
        object: sharedFit.camera,
        message:
          sharedFit.cause === 'csm'
            ? `"${sharedFit.camera}" draws the scene with cascades that stay fitted to the first camera that rendered.`
            : `The light was moved for "${sharedFit.camera}", but r${revision} had drawn its map for this frame already.`,
        hint:
          sharedFit.cause === 'csm'
            ? `Use 1 map that holds both views.${orUse({ three: String(revision), renderer: rendererKind }, 'use a shadow that fits each camera', ['sun', 'clipmap'])}`
            : 'Fit 1 map to both views, or use r186 or later, which draws a plain map for each camera.',
      },
  ),
};

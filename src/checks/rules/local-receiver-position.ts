import { threshold } from '../../model/thresholds.ts';
import { eachMesh, figure, NODE_RENDERERS, type Rule, texelMetres } from './rule.ts';

const TOLERATED_TEXELS = threshold('rules.receiverOffset');

export const localReceiverPosition: Rule = {
  id: 'local-receiver-position',
  description: 'A local-space node in `receivedShadowPositionNode`, which takes world space.',
  renderers: NODE_RENDERERS,
  find: eachMesh('local-receiver-position', ({ offsetMetres }, lights) => {
    const texels = lights.map(({ shadow, parts }) => texelMetres(parts[0] ?? shadow));
    const isDisplaced = offsetMetres > TOLERATED_TEXELS * Math.min(...texels);
    return {
      verdict: isDisplaced ? 'fail' : 'warn',
      message: isDisplaced
        ? `Its \`receivedShadowPositionNode\` is in local space, so it looks its shadows up some ${figure(offsetMetres)} m from where it is.`
        : 'Its `receivedShadowPositionNode` is in local space, which holds only while the mesh stays at the origin.',
      hint: 'Leave it null: the lookup already follows `positionNode`. To offset the lookup, start from `positionWorld`.',
    };
  }),
};

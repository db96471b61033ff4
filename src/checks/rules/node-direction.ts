import { threshold } from '../../model/thresholds.ts';
import { eachLight, figure, NODE_RENDERERS, type Rule } from './rule.ts';

const TOLERATED_DEGREES = threshold('rules.sunDirection');

export const nodeDirection: Rule = {
  id: 'node-direction',
  description: 'CSM or Tile under a transformed parent: its maps are drawn from the wrong direction.',
  renderers: NODE_RENDERERS,
  find: eachLight(
    ({ partsTurnedDegrees, built }) =>
      partsTurnedDegrees > TOLERATED_DEGREES && {
        verdict: 'fail',
        message: `Its ${built === 'csm' ? 'cascades' : 'tiles'} are drawn ${figure(partsTurnedDegrees)}° off its own direction: the node mixes up local and world positions.`,
        hint: 'Make the light and its target direct children of the scene.',
      },
  ),
};

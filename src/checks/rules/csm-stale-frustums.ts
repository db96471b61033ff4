import { threshold } from '../../model/thresholds.ts';
import { eachLight, figure, NODE_RENDERERS, percent, type Rule, shows } from './rule.ts';

const TOLERATED_DRIFT = threshold('rules.frustumDrift');

export const csmStaleFrustums: Rule = {
  id: 'csm-stale-frustums',
  description: "The camera's projection or the splits changed with no `updateFrustums()`.",
  renderers: NODE_RENDERERS,
  find: eachLight(({ csm, coverage }) => {
    if (!csm || csm.frustumDrift < TOLERATED_DRIFT) return undefined;
    const drift = `Its cascades are fitted to a frustum that is ${percent(csm.frustumDrift, 1)} off the camera's`;
    const hint = 'Call `csm.updateFrustums()` after each change to the fov, aspect, near, far, `maxFar` or `mode`.';
    if (!coverage || !shows(coverage.lostOutsideSides, coverage.sampledPixels)) {
      return { verdict: 'warn', message: `${drift}, though no shadow in view is lost yet.`, hint };
    }
    const { pixels, metres, receiver, caster } = coverage.lostOutsideSides;
    const loss = `${percent(pixels, coverage.sampledPixels)} of the picture loses shadows, up to ${figure(metres)} m outside its cascade`;
    return { verdict: 'fail', receiver, object: caster, message: `${drift}: ${loss}.`, hint };
  }),
};

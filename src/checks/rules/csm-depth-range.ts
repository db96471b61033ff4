import { eachLight, figure, NODE_RENDERERS, percent, type Rule, shows } from './rule.ts';

export const csmDepthRange: Rule = {
  id: 'csm-depth-range',
  description: 'CSM does not fit depth: `lightMargin` or `shadow.camera.far` is too short for the shadows in view.',
  renderers: NODE_RENDERERS,
  find: eachLight(({ csm, coverage, parts }) => {
    if (!csm || !coverage) return undefined;
    const { lostBeyondFar: far, lostBeforeNear: near, beyondFar, sampledPixels } = coverage;
    const worst = far.pixels >= near.pixels ? far : near;
    if (!shows(worst, sampledPixels)) return undefined;
    const margin = csm.lightMargin + 1.2 * near.metres;
    const wantedFar = 1.1 * (parts[0].far + beyondFar.metres + margin - csm.lightMargin);
    const widen = near.metres > 0 ? `\`lightMargin\` from ${figure(csm.lightMargin)} to ${figure(margin)}, and ` : '';
    const cause = worst === far ? 'receivers lie beyond the far plane' : 'casters lie before the near plane';
    return {
      verdict: 'fail',
      receiver: worst.receiver,
      object: worst.caster,
      message: `${percent(worst.pixels, sampledPixels)} of the picture loses shadows: ${cause} of their cascade, by up to ${figure(worst.metres)} m.`,
      hint: `Before the first render, raise ${widen}\`shadow.camera.far\` from ${figure(parts[0].far)} to ${figure(wantedFar)}.`,
    };
  }),
};

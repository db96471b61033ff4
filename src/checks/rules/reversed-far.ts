import { eachLight, figure, NODE_RENDERERS, percent, type Rule, shows } from './rule.ts';

export const reversedFar: Rule = {
  id: 'reversed-far',
  description: "Under reversed depth, receivers beyond the shadow camera's far plane turn dark.",
  renderers: NODE_RENDERERS,
  find: eachLight(({ coverage, shadow }, { renderer }) => {
    if (!renderer.reversedDepth || !coverage || !shows(coverage.beyondFar, coverage.sampledPixels)) return undefined;
    const { pixels, metres, receiver } = coverage.beyondFar;
    return {
      verdict: 'fail',
      receiver,
      message: `${percent(pixels, coverage.sampledPixels)} of the picture lies up to ${figure(metres)} m beyond its far plane, which reversed depth shades as shadow.`,
      hint: `Raise \`shadow.camera.far\` from ${figure(shadow.far)} to at least ${figure(1.1 * (shadow.far + metres))}.`,
    };
  }),
};

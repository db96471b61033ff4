import { TRUTH } from '../../../model/truth-thresholds.ts';
import type { Causes } from '../cause.ts';
import { metres, round } from '../changes.ts';
import { finerFrame, finerValues, unlessLimited } from '../map-advice.ts';
import { limitOf } from '../refit.ts';

/** In radians. A map's texels grow with the tangent of its angle, which has no bound at a right angle. */
const [WIDEST_ANGLE, USUAL_ANGLE] = [1.4, 1];
const problem = 'has a shadow too blocky or blurred to show its shape';

export const coarse: Causes = {
  'spot-angle': {
    proves: ({ light: { settings }, texelMetres, viewMetres }) =>
      (settings.angle ?? 0) * (settings.focus ?? 1) > WIDEST_ANGLE && texelMetres > TRUTH.fineTexel * viewMetres,
    problem,
    advise: (_, { settings }) => ({
      reason: `The light's angle is ${Math.round(((settings?.angle ?? 0) * 180) / Math.PI)}°, and a flat map cannot span a half sphere: nearly all of its texels lie at the rim. Narrow the cone, or use a PointLight.`,
      light: { angle: USUAL_ANGLE },
    }),
  },
  texels: {
    suggests: ({ isCoarse }) => isCoarse,
    problem,
    remedy: 'finer texels',
    advise(fault, light) {
      const size = `A texel is ${metres(fault.texelMetres)} here, ${round(100 * (fault.texelShare ?? 0))}% of the picture's height, and no bias can make up for that.`;
      const frame = finerFrame(fault, light, TRUTH.fineTexel);
      return unlessLimited(size, finerValues(light, frame), limitOf(light, frame, fault));
    },
  },
};

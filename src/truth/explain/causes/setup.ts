import { floatStepAt } from '../../../model/geometry/vector.ts';
import { UNCAST } from '../../measure/comparison.ts';
import { type Causes, isWebGl } from '../cause.ts';

/** Positions that round by more than this share of a texel break shadows up. */
const FLOAT_STEP_TEXELS = 0.5;

export const setup: Causes = {
  'area-light': {
    implies: ({ light }) => light.unmappedShare !== undefined,
    problem: 'casts no shadow in the key light',
    reason: 'castShadow does nothing on a RectAreaLight. Use a SpotLight with a wide penumbra, or put one beside it.',
  },
  'no-casters': {
    implies: ({ implied, comparison, pixel }) => implied === UNCAST && { caster: comparison.nonCasters.get(pixel) },
    problem: 'casts no shadow, and nor does anything else',
    reason: 'The light has castShadow, and no mesh has. For a loaded model, set it on each mesh with traverse.',
    objects: { castShadow: true },
  },
  'shadows-disabled': {
    implies: ({ receiver, light }) => receiver.declines === 'shader' && light.settings.isEnabled === false,
    problem: 'casts no shadow, because the renderer draws none',
    reason: 'Switch shadows on before the first render.',
    renderer: { 'shadowMap.enabled': true },
  },
  'compiled-without': {
    implies: ({ receiver }) => receiver.declines === 'shader',
    problem: 'casts a shadow that no material reads',
    reason: 'The materials were compiled before `shadowMap.enabled` was switched on. Have them all compiled again.',
    receivers: { 'material.needsUpdate': true },
  },
  'enclosed-light': {
    proves: ({ comparison: { enclosure: caster }, seen }) => seen === 0 && caster !== undefined && { caster },
    problem: 'shuts the light in, and leaves everything in its shadow',
    reason: 'It is a closed mesh around the light, such as a bulb.',
    objects: { castShadow: false },
  },
  'logarithmic-depth': {
    proves: ({ light, map, isBlocked }) => isWebGl(light) && map.logDepthRange !== undefined && !isBlocked,
    problem: 'is dark where the light reaches it',
    reason:
      "WebGLRenderer misreads a lamp's map under `logarithmicDepthBuffer`. Use `reversedDepthBuffer`, or neither.",
  },
  'far-origin': {
    proves: ({ light, ray, texelMetres }) =>
      texelMetres > 0 && !light.settings.highPrecision && floatStepAt(ray.origin) > FLOAT_STEP_TEXELS * texelMetres,
    problem: 'has shadows that break up, because it lies too far from the origin for 32-bit positions',
    reason: 'Have three combine the matrices in 64 bits, or move the scene near the origin.',
    renderer: { highPrecision: true },
    onWebGl: { reason: 'Move the scene near the origin: WebGLRenderer looks shadows up from 32-bit world positions.' },
  },
};

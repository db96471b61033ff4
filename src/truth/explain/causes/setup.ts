import { floatStepAt } from '../../../model/geometry/vector.ts';
import { UNCAST } from '../../measure/comparison.ts';
import { byRenderer, type Causes, isWebGl, plain } from '../cause.ts';
import { onObjects, onRenderer } from '../changes.ts';

/** Positions that round by more than this share of a texel break shadows up. */
const FLOAT_STEP_TEXELS = 0.5;
const FAR_AWAY = 'has shadows that break up, because it lies too far from the origin for 32-bit positions';

export const setup: Causes = {
  'area-light': {
    implies: ({ light }) => light.unmappedShare !== undefined,
    advise: plain(
      'casts no shadow in the key light',
      'That light is a RectAreaLight, whose castShadow does nothing. Make it a SpotLight with a wide penumbra, or put one beside it to cast.',
    ),
  },
  'no-casters': {
    implies: ({ implied, comparison, pixel }) => implied === UNCAST && { caster: comparison.nonCasters.get(pixel) },
    advise: plain(
      'casts no shadow, and nor does anything else',
      'The light has castShadow, and no mesh has. For a loaded model, set it on each mesh with traverse.',
      ['castShadow', true],
    ),
  },
  'shadows-disabled': {
    implies: ({ receiver, light }) => receiver.declines === 'shader' && light.settings.isEnabled === false,
    advise: () => ({
      problem: 'casts no shadow, because the renderer draws none',
      reason: 'Switch shadows on before the first render.',
      fix: onRenderer('shadowMap.enabled', false, true, 'the renderer must draw shadows'),
    }),
  },
  'compiled-without': {
    implies: ({ receiver }) => receiver.declines === 'shader',
    advise: ({ receivers }) => ({
      problem: 'casts a shadow that no material reads',
      reason:
        'The materials were compiled while shadows were off, and switching `shadowMap.enabled` on does not compile them again. Ask for that on every material, after the switch.',
      fix: onObjects(receivers, 'material.needsUpdate', true, 'the shader must be compiled with shadows'),
    }),
  },
  'logarithmic-depth': {
    proves: ({ light, map, isBlocked }) => isWebGl(light) && map.logDepthRange !== undefined && !isBlocked,
    advise: plain(
      'is dark where the light reaches it',
      "With `logarithmicDepthBuffer`, WebGLRenderer writes a lamp's map in one kind of depth and reads it in another. Turn that option off, or use `reversedDepthBuffer`.",
    ),
  },
  'far-origin': {
    proves: ({ light, ray, texelMetres, hasMap }) =>
      hasMap && !light.settings.highPrecision && floatStepAt(ray.origin) > FLOAT_STEP_TEXELS * texelMetres,
    advise: byRenderer(
      () => ({
        problem: FAR_AWAY,
        reason: 'Have three combine the matrices in 64 bits, or move the scene near the origin.',
        fix: onRenderer('highPrecision', false, true, 'positions must round by less than a texel'),
      }),
      plain(FAR_AWAY, 'Move the scene near the origin: WebGLRenderer looks shadows up from 32-bit world positions.'),
    ),
  },
};

import { threshold } from '../../model/thresholds.ts';
import type { Rule } from './rule.ts';

const COMMON_UNITS = threshold('rules.textureUnits');

export const tooManySamplers: Rule = {
  id: 'too-many-samplers',
  description: 'A material reads more shadow maps and textures than most devices give a WebGL shader.',
  kind: 'budget',
  renderers: ['webgl', 'webgl-fallback'],
  find: ({ mostSamplers: most, moments }) =>
    most && most.count > COMMON_UNITS
      ? [
          {
            verdict: 'fail',
            object: most.material,
            message: `${most.material} reads ${most.count} textures, with the maps of ${moments[0]?.lights.length} lights. Most devices allow ${COMMON_UNITS}, and there its meshes are not drawn.`,
            hint: `Set \`castShadow = false\` on the ${most.count - COMMON_UNITS} lights that matter least, or give the material fewer maps.`,
          },
        ]
      : [],
};

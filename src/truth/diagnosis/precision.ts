import { floatStepAt } from '../../model/geometry/vector.ts';
import { threshold } from '../../model/thresholds.ts';
import type { Explanation } from './hypothesis.ts';
import type { Clues } from './suspect.ts';

const LEAST_STEP_TEXELS = threshold('truth.floatStep');

/** So far from the origin, 32-bit positions round by more than a map can bear, and any other cause is a guess. */
export const farFromOrigin = ({ comparison, suspect: { ray, texelMetres } }: Clues): Explanation | false =>
  !comparison.light.settings.highPrecision &&
  floatStepAt(ray.origin) > LEAST_STEP_TEXELS * texelMetres && { cause: 'setup/far-origin' };

import type { WebGPURenderer } from 'three/webgpu';

type Curve = (linear: number) => number;

const shoulder: Curve = (x) => (x < 0.76 ? x : 1 - 0.24 ** 2 / (x - 0.52));

/** What each of three's operators does to grey, by its constant. A custom one is taken to be the neutral one. */
const CURVES: Record<number, Curve> = {
  1: (x) => x,
  2: (x) => x / (1 + x),
  3: (x) => ((x * (6.2 * x + 0.5)) / (x * (6.2 * x + 1.7) + 0.06)) ** 2.2,
  4: (x) => (x * (x + 0.0147)) / (x * (0.9837 * x + 0.2598) + 0.0857),
  6: (x) => x / (x + 0.68),
};

export type Display = Pick<WebGPURenderer, 'toneMapping' | 'toneMappingExposure'>;

export const NO_TONE_MAPPING: Display = { toneMapping: 0, toneMappingExposure: 1 };

/**
 * From linear light to the level, of 255, that a screen shows. Post-processing may map tones where the renderer does
 * not, so light that goes there is never taken to burn out.
 */
export function displayCurve({ toneMapping, toneMappingExposure }: Display, isPostProcessed: boolean): Curve {
  const mapped: Curve = toneMapping
    ? (x) => (CURVES[toneMapping] ?? shoulder)(x * toneMappingExposure)
    : isPostProcessed
      ? shoulder
      : (x) => x;
  return (linear) => {
    const value = mapped(Math.max(0, linear));
    return value >= 1 ? 255 : 255 * (value < 0.0031308 ? 12.92 * value : 1.055 * value ** (1 / 2.4) - 0.055);
  };
}

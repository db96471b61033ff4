import pixelmatch from 'pixelmatch';
import type { Triple } from '../../model/config/plan.ts';
import type { Image } from '../../model/evidence/image.ts';
import { threshold } from '../../model/thresholds.ts';

const THRESHOLDS = { shaded: threshold('golden.shadedChange'), visibility: threshold('golden.visibilityChange') };

const LIGHTER: Triple = [213, 94, 0];
const DARKER: Triple = [0, 114, 178];

export const DIFF_LEGEND = [
  { colour: `rgb(${LIGHTER})`, meaning: 'lighter than before' },
  { colour: `rgb(${DARKER})`, meaning: 'darker than before' },
];

export function compareImages(
  approved: Image,
  actual: Image,
  buffer: keyof typeof THRESHOLDS,
): { ratio: number; diff: Image } {
  const { width, height } = actual;
  const diff = { width, height, data: new Uint8Array(width * height * 4) };
  // Shadow edges look like anti-aliasing to pixelmatch, so such pixels are counted.
  const options = {
    threshold: THRESHOLDS[buffer],
    includeAA: true,
    alpha: 0.25,
    diffColor: LIGHTER,
    diffColorAlt: DARKER,
  };
  return { ratio: pixelmatch(approved.data, actual.data, diff.data, width, height, options) / (width * height), diff };
}

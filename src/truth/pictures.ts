import type { Image } from '../model/evidence/image.ts';
import { kindOf, OVERLAY_COLOURS } from '../model/evidence/truth.ts';
import type { TruthSample } from '../model/evidence/truth-sample.ts';
import { paint } from '../model/geometry/surface-picture.ts';
import { type Comparison, LIT, UNCHECKED } from './diagnosis/comparison.ts';
import type { ShadowError } from './diagnosis/errors.ts';

/** A shader that reads no shadow cannot say how dark one would be. */
const ASSUMED_SHADE = 0.6;

const copyOf = (image: Image): Image => ({ ...image, data: image.data.slice() });

/** The canvas where its pixels are the surface's, and otherwise the scene's colours before any post-processing. */
export function pictureOf({ picture, surface: { width, height }, colours }: TruthSample): Image {
  if (picture?.width === width && picture.height === height) return picture;
  const data = new Uint8Array(width * height * 4).fill(255);
  for (let at = 0; at < colours.shaded.length; at++) data[at + Math.floor(at / 3)] = colours.shaded[at];
  return { width, height, data };
}

export function overlayOn(picture: Image, { truth }: Comparison, errors: ShadowError[]): Image {
  const overlay = copyOf(picture);
  for (let pixel = 0; pixel < truth.length; pixel++) {
    const isOnHatch = ((pixel % overlay.width) + Math.floor(pixel / overlay.width)) % 3 === 0;
    if (truth[pixel] === UNCHECKED && isOnHatch) paint(overlay, pixel, OVERLAY_COLOURS.unchecked);
  }
  for (const { cause, pixels } of errors)
    for (const pixel of pixels) paint(overlay, pixel, OVERLAY_COLOURS[kindOf(cause)]);
  return overlay;
}

/** The picture with the traced shadows of these lights in place of their rendered ones. */
export function expectedPicture(picture: Image, lights: { comparison: Comparison; errors: ShadowError[] }[]): Image {
  const data = new Uint8ClampedArray(picture.data);
  for (const { comparison, errors } of lights) {
    const { shaded, lights: ends } = comparison.sample.colours;
    const { lit, dark } = ends[comparison.lightIndex];
    const blamed = new Set(errors.flatMap(({ pixels }) => pixels));
    for (let pixel = 0; pixel < comparison.truth.length; pixel++) {
      const wanted = comparison.isChecked(pixel) && (comparison.truth[pixel] === LIT ? lit : dark);
      for (let channel = 0; channel < 3; channel++) {
        if (wanted) data[pixel * 4 + channel] += wanted[pixel * 3 + channel] - shaded[pixel * 3 + channel];
        else if (blamed.has(pixel)) data[pixel * 4 + channel] *= ASSUMED_SHADE;
      }
    }
  }
  return { ...picture, data: new Uint8Array(data.buffer) };
}

import type { Image } from '../model/evidence/image.ts';
import { kindOf, OVERLAY_COLOURS } from '../model/evidence/truth.ts';
import type { TruthSample } from '../model/evidence/truth-sample.ts';
import { paint } from '../model/geometry/surface-picture.ts';
import type { LabelledError } from './explain/faults.ts';
import { BLOCKED, LIT, UNCHECKED, UNREAD } from './measure/comparison.ts';
import type { Measure } from './measure/measure-light.ts';

/** A shader that reads no shadow cannot say how dark one would be. */
const ASSUMED_SHADE = 0.6;

/** The canvas where its pixels are the surface's, and otherwise the scene's colours before any post-processing. */
export function pictureOf({ picture, surface: { width, height }, colours }: TruthSample): Image {
  if (picture?.width === width && picture.height === height) return picture;
  const data = new Uint8Array(width * height * 4).fill(255);
  for (let at = 0; at < colours.shaded.length; at++) data[at + Math.floor(at / 3)] = colours.shaded[at];
  return { width, height, data };
}

export function overlayOn(picture: Image, measure: Measure, errors: LabelledError[]): Image {
  const [overlay, { truth }] = [{ ...picture, data: picture.data.slice() }, measure.comparison];
  const isOnHatch = (pixel: number): boolean => ((pixel % overlay.width) + Math.floor(pixel / overlay.width)) % 3 === 0;
  for (let pixel = 0; pixel < truth.length; pixel++)
    if (truth[pixel] === UNCHECKED && isOnHatch(pixel)) paint(overlay, pixel, OVERLAY_COLOURS.unchecked);
  for (const { pixels } of measure.unflagged)
    for (const pixel of pixels.filter(isOnHatch)) paint(overlay, pixel, OVERLAY_COLOURS.missing);
  for (const { cause, pixels } of errors)
    for (const pixel of pixels) paint(overlay, pixel, OVERLAY_COLOURS[kindOf(cause)]);
  return overlay;
}

/** The picture with the traced shadows of these lights in place of their rendered ones, and every flag set. */
export function expectedPicture(picture: Image, measures: Measure[]): Image {
  const data = new Uint8ClampedArray(picture.data);
  for (const { comparison, unflagged } of measures) {
    const { shaded, lights } = comparison.sample.colours;
    const { lit, dark } = lights[comparison.lightIndex] ?? {};
    const wanted = comparison.truth.slice();
    for (const { pixels } of unflagged) for (const pixel of pixels) wanted[pixel] = BLOCKED;
    for (let pixel = 0; pixel < wanted.length; pixel++) {
      const isRead = comparison.isCompared(pixel) && comparison.implied[pixel] !== UNREAD;
      const end = wanted[pixel] === LIT ? lit : dark;
      if (!isRead && wanted[pixel] !== BLOCKED) continue;
      for (let at = pixel * 3; at < pixel * 3 + 3; at++) {
        if (!isRead) data[at + pixel] *= ASSUMED_SHADE;
        else if (end[at] !== shaded[at]) data[at + pixel] += end[at] - shaded[at];
      }
    }
  }
  return { ...picture, data: new Uint8Array(data.buffer) };
}

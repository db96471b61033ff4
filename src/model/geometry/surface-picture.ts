import type { Triple } from '../config/plan.ts';
import type { Image } from '../evidence/image.ts';
import type { Surface } from './surface.ts';
import { dot, unit } from './vector.ts';

const KEY = unit([0.35, 0.85, 0.4]);
const BACKGROUND: Triple = [28, 31, 36];

export function paint({ data }: Image, pixel: number, colour: Triple): void {
  for (let channel = 0; channel < 3; channel++) data[pixel * 4 + channel] = colour[channel];
}

/** The scene in grey clay under one light's rendered shadow: a quiet ground for marks in colour. */
export function shadedBackdrop(surface: Surface, light: number): Image {
  const { width, height } = surface;
  const image = { width, height, data: new Uint8Array(width * height * 4).fill(255) };
  for (let pixel = 0; pixel < surface.pixels; pixel++) {
    if (surface.drawAt(pixel) < 0) {
      paint(image, pixel, BACKGROUND);
      continue;
    }
    const visibility = surface.visibilityAt(pixel, light);
    const form = 0.7 + 0.3 * dot(surface.faceNormalAt(pixel), KEY);
    const grey = Math.round(form * (90 + 125 * (Number.isNaN(visibility) ? 1 : visibility)));
    for (let at = pixel * 4; at < pixel * 4 + 3; at++) image.data[at] = grey;
  }
  return image;
}

import { extent } from 'simple-statistics';
import { groupBy, largestGroups, someOf } from '../../model/collections.ts';
import type { TruthSample } from '../../model/evidence/truth-sample.ts';
import { Surface } from '../../model/geometry/surface.ts';
import { dot, minus } from '../../model/geometry/vector.ts';

const DRAW_MASK = 0xfffff;
const PROBES = 64;

/** A catcher's colours are read over grey. It darkens whatever really lies behind it, which the picture shows. */
function overBackdrop({ colours, picture, surface }: TruthSample, caught: number[]): TruthSample['colours'] {
  if (picture?.width !== surface.width || picture.height !== surface.height) return colours;
  const scaled = (levels: Uint8Array): Uint8Array => {
    const shown = new Uint8ClampedArray(levels);
    for (const pixel of caught)
      for (let channel = 0, at = pixel * 3; channel < 3; channel++, at++)
        shown[at] *= (1 + picture.data[pixel * 4 + channel]) / (1 + colours.shaded[at]);
    return new Uint8Array(shown.buffer);
  };
  const lights = colours.lights.map(({ lit, dark }) => ({ lit: scaled(lit), dark: scaled(dark) }));
  return { shaded: scaled(colours.shaded), lights };
}

/** Returns what says whether a pixel lies between two of these, in its row or its column, as a grid's lines do. */
function amidTest(pixels: number[], width: number): (pixel: number) => boolean {
  const tests = [(pixel: number) => pixel % width, (pixel: number) => Math.floor(pixel / width)].map((lineOf) => {
    const ends = new Map([...groupBy(pixels, lineOf)].map(([line, own]) => [line, extent(own)]));
    return (pixel: number): boolean => {
      const [first, last] = ends.get(lineOf(pixel)) ?? [0, 0];
      return first < pixel && pixel < last;
    };
  });
  return (pixel) => tests.some((test) => test(pixel));
}

/**
 * The sample as a viewer takes its shadow catchers. One stands for a floor without end, so around the largest flat one
 * its plane takes the place of the background and of any unlit floor, as a receiver that reads no shadow.
 */
export function withCatchersAsSeen(given: TruthSample): TruthSample {
  const { receivers } = given;
  if (!receivers.some(({ isCatcher }) => isCatcher)) return given;
  const layers = given.surface.layers.map((layer) => layer.slice());
  const surface = new Surface({ ...given.surface, layers });
  const all = Array.from({ length: surface.pixels }, (_, pixel) => pixel);
  const caught = all.filter((pixel) => receivers[surface.drawAt(pixel)]?.isCatcher);
  const sample = { ...given, colours: overBackdrop(given, caught) };
  const [[, own] = []] = largestGroups(caught, (pixel) => surface.drawAt(pixel));
  if (!own) return sample;
  const model = own[own.length >> 1];
  const [origin, normal] = [surface.positionAt(model), surface.faceNormalAt(model)];
  const heightAt = (pixel: number): number => dot(minus(surface.positionAt(pixel), origin), normal);
  if (someOf(own, PROBES).some((pixel) => Math.abs(heightAt(pixel)) > surface.pixelWidthAt(pixel))) return sample;

  const [words] = layers;
  const depths = new Float32Array(words.buffer);
  const modelDepth = surface.depthAt(model);
  const isAmid = amidTest(own, surface.width);
  for (const pixel of all) {
    const shown = receivers[surface.drawAt(pixel)];
    if (shown && (shown.declines !== 'material' || heightAt(pixel) > surface.pixelWidthAt(pixel))) continue;
    if (isAmid(pixel)) continue;
    const shownDepth = depths[pixel * 4];
    // Height above the plane is linear in depth.
    const [near, far] = [0, modelDepth].map((depth) => {
      depths[pixel * 4] = depth;
      return heightAt(pixel);
    });
    depths[pixel * 4] = far < near ? (modelDepth * near) / (near - far) : shownDepth;
    if (far >= near) continue;
    words[pixel * 4 + 1] = (words[model * 4 + 1] & ~DRAW_MASK) | (receivers.length + 1);
    words[pixel * 4 + 2] = words[model * 4 + 2];
    for (const layer of layers) layer[pixel * 4 + 3] = 0;
  }
  const endless = { ...receivers[surface.drawAt(model)], declines: 'edge' as const };
  return { ...sample, surface: { ...sample.surface, layers }, receivers: [...receivers, endless] };
}

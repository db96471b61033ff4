import { largestGroups, someOf } from '../../model/collections.ts';
import type { TruthSample } from '../../model/evidence/truth-sample.ts';
import { Surface } from '../../model/geometry/surface.ts';
import { dot, minus } from '../../model/geometry/vector.ts';

const DRAW_MASK = 0xfffff;
const PROBES = 64;

/**
 * A shadow catcher stands for a floor without end. This is the sample with the largest flat catcher's plane in place of
 * the background and of any unlit floor, as a receiver that reads no shadow.
 */
export function withEndlessCatcher(sample: TruthSample): TruthSample {
  const { receivers } = sample;
  if (!receivers.some(({ isCatcher }) => isCatcher)) return sample;
  const layers = sample.surface.layers.map((layer) => layer.slice());
  const surface = new Surface({ ...sample.surface, layers });
  const all = Array.from({ length: surface.pixels }, (_, pixel) => pixel);
  const caught = all.filter((pixel) => receivers[surface.drawAt(pixel)]?.isCatcher);
  const [[, own] = []] = largestGroups(caught, (pixel) => surface.drawAt(pixel));
  if (!own) return sample;
  const model = own[own.length >> 1];
  const [origin, normal] = [surface.positionAt(model), surface.faceNormalAt(model)];
  const heightAt = (pixel: number): number => dot(minus(surface.positionAt(pixel), origin), normal);
  if (someOf(own, PROBES).some((pixel) => Math.abs(heightAt(pixel)) > surface.pixelWidthAt(pixel))) return sample;

  const [words] = layers;
  const depths = new Float32Array(words.buffer);
  const modelDepth = surface.depthAt(model);
  for (const pixel of all) {
    const shown = receivers[surface.drawAt(pixel)];
    if (shown && (shown.declines !== 'material' || heightAt(pixel) > surface.pixelWidthAt(pixel))) continue;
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

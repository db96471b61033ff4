import type { Image } from '../../../model/evidence/image.ts';
import type { MapPreview } from '../../../model/evidence/resources.ts';
import type { RendererProbe } from '../probe.ts';
import { isDepthFormat, liveTargets } from './targets.ts';

const MAX_PREVIEWS = 24;
const MAX_SIDE = 256;
const FARTHEST_GREY = 215;

/** Dark is near the light, over the range of depths that the map holds; white is where nothing was drawn. */
function shade(depths: Float32Array, width: number, height: number, isReversed: boolean): Image {
  const distances = isReversed ? depths.map((depth) => 1 - depth) : depths;
  const drawn = distances.filter((distance) => distance < 1);
  const nearest = drawn.reduce((a, b) => Math.min(a, b), 1);
  const range = drawn.reduce((a, b) => Math.max(a, b), 0) - nearest || 1;
  const data = new Uint8Array(width * height * 4).fill(255);
  for (const [texel, distance] of distances.entries()) {
    if (distance < 1) data.fill(((distance - nearest) / range) * FARTHEST_GREY, texel * 4, texel * 4 + 3);
  }
  return { width, height, data };
}

/** A small picture of each layer of each depth map, as it stands now. */
export async function previewMaps(probe: RendererProbe): Promise<MapPreview[]> {
  const layers = liveTargets()
    .filter(({ role, info }) => role === 'shadow' && isDepthFormat(info.format) && info.samples === 1)
    .flatMap((target) => Array.from({ length: target.info.layers }, (_, layer) => ({ target, layer })));
  const results = await Promise.allSettled(
    layers.slice(0, MAX_PREVIEWS).map(async ({ target: { info, texture, name, light }, layer }) => {
      const scale = Math.min(1, MAX_SIDE / Math.max(info.width, info.height));
      const [width, height] = [Math.ceil(info.width * scale), Math.ceil(info.height * scale)];
      const depths = await probe.readDepths({ info, texture, layer }, width, height);
      return {
        name: info.layers > 1 ? `${name}, layer ${layer + 1}` : name,
        light,
        image: shade(depths, width, height, probe.isDepthReversed),
      };
    }),
  );
  // A compatibility-mode device cannot view one layer of an array. No verdict rests on a preview, so it is left out.
  return results.flatMap((result) => (result.status === 'fulfilled' ? result.value : []));
}

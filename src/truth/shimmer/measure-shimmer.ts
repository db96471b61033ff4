import type { HeldSample, ShimmerPictures, ShimmerStep, Unmeasured } from '../../model/evidence/shimmer.ts';
import { changedPixels, type HeldFrame, judgedPixels } from '../../model/geometry/held-frame.ts';
import { mapIndexAt, texelWidthAt } from '../../model/geometry/light-facts.ts';
import { Surface } from '../../model/geometry/surface.ts';
import { paint, shadedBackdrop } from '../../model/geometry/surface-picture.ts';
import type { Sphere } from '../../model/geometry/vector.ts';
import { awayFrom, hideEdges, withoutRounding } from './excuses.ts';
import { gridChange } from './grid-change.ts';
import { hasTurned, LightMotion } from './light-motion.ts';
import { MOVES } from './motions.ts';

/** Where no map says how large its texels are, a step is this share of the distance to the scene. */
const FALLBACK_TEXEL = 1 / 500;

const frameOf = (sample: HeldSample) => ({ ...sample, surface: new Surface(sample.surface) });

function commonest<Value>(values: Value[]): Value | undefined {
  const counts = new Map<Value, number>();
  for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1);
  return [...counts].sort((a, b) => b[1] - a[1])[0]?.[0];
}

function finestTexelMetres({ surface, lights }: HeldFrame, index: number, pixels: number[]): number {
  let finest = Number.POSITIVE_INFINITY;
  for (let at = 0; at < pixels.length; at += 17) {
    const point = surface.positionAt(pixels[at]);
    const map = lights[index].maps[mapIndexAt(lights[index], point, surface.depthAt(pixels[at]))];
    if (map) finest = Math.min(finest, texelWidthAt(map, point));
  }
  return Number.isFinite(finest) ? finest : surface.depthAt(pixels[pixels.length >> 1] ?? 0) * FALLBACK_TEXEL;
}

/**
 * Counts the pixels of one view whose shadows change as the camera makes each of `MOVES`. `moveCamera` gives the first
 * view again under the maps that followed the move, so whatever changes is the maps' doing: there is no noise floor.
 */
export async function measureShimmer(
  first: HeldSample,
  moveCamera: (metres: number, degrees: number, isRestless: boolean) => Promise<HeldSample>,
): Promise<{ steps: ShimmerStep[]; unmeasured: Unmeasured[]; pictures: ShimmerPictures }> {
  let after = frameOf(first);
  const lights = first.lights.map(({ type }, index) => {
    const judged = judgedPixels(after, index);
    const texelMetres = finestTexelMetres(after, index, judged);
    return { type, judged, texelMetres, lightMotion: new LightMotion(first.isAccumulated) };
  });
  const texels = lights.map(({ texelMetres }) => texelMetres);
  const sunTexels = texels.filter((texel, index) => texel > 0 && lights[index].type === 'directional');
  const unitMetres = sunTexels.length > 0 ? Math.min(...sunTexels) : Math.max(0, ...texels);
  const steps: ShimmerStep[] = [];
  const changeCounts = new Uint8Array(after.surface.pixels);
  let worst = { before: after.surface, after: after.surface, light: 0, changed: 0 };
  /** Casters whose shaders animate although the camera stands still. */
  let swaying: Sphere[] = [];
  const excused = new Map<string, Unmeasured['because']>();
  let isRestless = false;

  for (const { motion, texels = 0, degrees = 0 } of lights.length > 0 ? MOVES : []) {
    const last = after;
    after = frameOf(await moveCamera(texels * unitMetres, degrees, isRestless));
    const { surface, receivers, untravelled } = after;
    for (const [light, { judged, texelMetres, lightMotion }] of lights.entries()) {
      const is = after.lights[light];
      if (!last.lights[light] || !is || judged.length === 0) continue;
      const isIntended = lightMotion.isIntended(last.lights[light], is, motion);
      // A turn that is not intended is itself the fault, and only the last sample shows it.
      const putBack = (isIntended || !hasTurned(last.lights[light], is)) && untravelled?.lights[light];
      if (isIntended && !putBack) {
        isRestless = true;
        excused.set(is.name, 'light moves');
        continue;
      }
      const before: HeldFrame = putBack
        ? { surface: new Surface(untravelled.surface), lights: after.lights.with(light, putBack) }
        : last;
      const all = changedPixels(before, after, light, judged, motion === 'long pan');
      if (motion === 'still' && awayFrom(after.movers, after, light, all).length > 0) swaying = after.shaderDriven;
      const movers = putBack ? [] : [...after.movers, ...swaying];
      isRestless ||= movers.length > 0;
      const differing = awayFrom(movers, after, light, all);
      const changed = withoutRounding(before, after, light, judged, differing);
      if (changed.length === 0 && hideEdges(movers, after, light, judged)) {
        excused.set(is.name, 'casters move');
        continue;
      }
      if (changed.length === 0 && (after.isIgnored || after.isUnmoved?.[light])) {
        excused.set(is.name, after.isIgnored ? 'never drawn' : 'never moved');
        continue;
      }
      for (const pixel of changed) changeCounts[pixel]++;
      if (changed.length > worst.changed)
        worst = { before: before.surface, after: surface, light, changed: changed.length };
      steps.push({
        motion,
        light: is.name,
        topology: is.topology,
        texelMetres,
        judged: judged.length,
        changed: changed.length,
        rounded: differing.length - changed.length,
        receiver: commonest(changed.map((pixel) => receivers[surface.drawAt(pixel)])),
        cause: gridChange(before.lights[light], is, surface.positionAt(changed[0] ?? judged[0])),
      });
    }
  }

  const before = shadedBackdrop(worst.before, worst.light);
  const heat = worst.changed > 0 ? { ...before, data: before.data.slice() } : before;
  for (let pixel = 0; pixel < changeCounts.length; pixel++) {
    if (changeCounts[pixel] > 0) paint(heat, pixel, [255, Math.max(0, 220 - 30 * changeCounts[pixel]), 0]);
  }
  const unmeasured = [...excused]
    .filter(([name]) => !steps.some(({ light, motion }) => light === name && motion.endsWith('pan')))
    .map(([light, because]) => ({ light, because }));
  const changed = worst.changed > 0 ? shadedBackdrop(worst.after, worst.light) : before;
  return { steps, unmeasured, pictures: { heat, before, after: changed } };
}

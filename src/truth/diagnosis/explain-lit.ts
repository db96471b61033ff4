import type { Cause } from '../../model/evidence/truth.ts';
import { clipOf, type MapFacts, metresPerDepth } from '../../model/geometry/light-facts.ts';
import { length, minus } from '../../model/geometry/vector.ts';
import type { Trace } from '../rays/tracer.ts';
import { type Hit, litSideOf } from '../rays/triangle-tree.ts';
import type { Reference } from './reference.ts';
import { type Explanation, isNewerThanMap, mayBeStale, staleLight } from './staleness.ts';
import { MAX_BIAS_TEXELS, type Suspect } from './suspect.ts';

/** Why this blocker is not in the map, or null if it should be. */
function absenceOf(reference: Reference, { ray }: Suspect, map: MapFacts, hit: Hit): Cause | null {
  const { light, lightIndex, sample } = reference;
  const object = sample.objects[hit.draw.object];
  const depth = clipOf(map, hit.point)[2];
  if (light.layersMask !== 0 && (object.layersMask & light.layersMask) === 0) return 'missing/layers';
  if (depth < 0) return 'missing/near';
  if (depth > 1) return 'missing/far';
  if (!['both', litSideOf(hit, ray.direction)].includes(hit.draw.shadowSide)) return 'missing/face';
  if (isNewerThanMap(object, map, lightIndex)) return 'stale/caster';
  const drawnAgo = object.drawnAgo[lightIndex];
  const isWhole = map.ageFrames !== undefined && light.topology !== 'custom';
  const wasDrawn = drawnAgo !== null && (!isWhole || drawnAgo <= (map.ageFrames ?? 0));
  return wasDrawn ? null : 'missing/culled';
}

function detachment({ depthBiasMetres, cosine, trace }: Suspect, map: MapFacts, hit: Hit): Explanation {
  const cause =
    map.depthBias === null
      ? 'bias-node'
      : depthBiasMetres >= Math.abs(map.normalBiasMetres)
        ? 'depth-bias'
        : 'normal-bias';
  const alongReceiver = (trace.hit ?? hit).distance * Math.sqrt(1 - Math.min(1, cosine ** 2));
  return {
    cause: `detachment/${cause}`,
    caster: hit.draw.object,
    gapMetres:
      cause === 'normal-bias' ? Math.min(alongReceiver, Math.abs(map.normalBiasMetres) / cosine) : alongReceiver,
  };
}

/** `hit` is in the map, and is the blocker nearest to the light, which is the one that the map keeps. */
function despiteBlocker(
  reference: Reference,
  suspect: Suspect,
  map: MapFacts,
  hit: Hit,
  biased: Trace,
): Explanation | null {
  const { light, sample, surface } = reference;
  const { lookup, ray, supportMetres, texelMetres, pixel } = suspect;
  const caster = hit.draw.object;
  const object = sample.objects[caster];
  const slack = supportMetres / metresPerDepth(map, hit.point, ray.direction);
  const isBiasedPast = clipOf(map, lookup)[2] - (map.depthBias ?? 0) - slack <= clipOf(map, hit.point)[2];
  const isLargeOffset = Math.abs(map.normalBiasMetres) > MAX_BIAS_TEXELS * texelMetres;
  if (isBiasedPast || (isLargeOffset && biased.state !== 'blocked')) return detachment(suspect, map, hit);
  if (object.shapeTrap) return { cause: `parity/${object.shapeTrap}`, caster };
  if (sample.receivers[surface.drawAt(pixel)].movesLookup) return { cause: 'parity/receiver-position', caster };
  if (mayBeStale(object, map, reference))
    return { cause: 'stale/caster', caster, otherwise: map.ageFrames ? undefined : 'missing/unexplained' };
  const bound = object.cullSphere;
  if (bound && light.maps.length > 1 && length(minus(hit.point, bound.centre)) > bound.radius * 1.01)
    return { cause: 'missing/culled', caster };
  // Light that bleeds where casters overlap is how a variance map filters, not a fault in its set-up.
  if (light.filter === 'vsm') return null;
  if (isLargeOffset || map.depthBias === null) return detachment(suspect, map, hit);
  if (object.isShaderDriven && hit.draw.opacity === 'solid') return { cause: 'parity/deformation', caster };
  return { cause: hit.draw.cutOut ? `parity/${hit.draw.cutOut}` : 'missing/unexplained', caster };
}

/** Why a pixel that should be in shadow is lit. `biased` is the trace from where its shader looks the map up. */
export function explainLit(reference: Reference, suspect: Suspect, biased: Trace): Explanation | null {
  const { map, ray, trace, isCovered } = suspect;
  const nearest = trace.hit as Hit;
  const ofNearest = { caster: nearest.draw.object, point: nearest.point };
  const stale = staleLight(reference.light, map);
  if (stale || !map) return stale;
  if (!isCovered) return { ...ofNearest, cause: 'missing/sides' };
  if (clipOf(map, ray.origin)[2] > 1) return { ...ofNearest, cause: 'missing/far' };

  const blockers = reference.tracer
    .blockers(ray, trace)
    .map((hit) => ({ hit, absence: absenceOf(reference, suspect, map, hit) }));
  const kept = blockers.filter(({ absence }) => absence === null).sort((a, b) => b.hit.distance - a.hit.distance);
  const lost = blockers.find(({ absence }) => absence !== null && absence !== 'missing/face');
  const explained = kept.length > 0 ? despiteBlocker(reference, suspect, map, kept[0].hit, biased) : undefined;
  // One side of every closed mesh is left out of the map, so that is the cause only if nothing else is.
  const { hit, absence } = lost ?? blockers[0];
  return explained === undefined ? { cause: absence as Cause, caster: hit.draw.object, point: hit.point } : explained;
}

/** Whether none of the pixel's blockers can be in the map at all. No filter or texel size excuses that. */
export function hasNoBlockerInMap(reference: Reference, suspect: Suspect): boolean {
  const { map, ray, isCovered } = suspect;
  if (!map) return false;
  if (!isCovered || clipOf(map, ray.origin)[2] > 1) return true;
  // A cache may leave out what is smaller than a texel, and a caster may have moved by less than one.
  const doubtful = [null, 'stale/caster', ...(map.ageFrames === undefined ? ['missing/culled'] : [])];
  return reference.tracer.crossings(ray).every((hit) => !doubtful.includes(absenceOf(reference, suspect, map, hit)));
}

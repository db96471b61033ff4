import type { ObjectFacts } from '../../model/evidence/truth-sample.ts';
import { clipOf, type MapFacts, metresPerDepth } from '../../model/geometry/light-facts.ts';
import { passesThrough, scaled } from '../../model/geometry/vector.ts';
import type { Trace } from '../rays/tracer.ts';
import type { Reference } from './reference.ts';
import { type Explanation, isNewerThanMap, mayBeStale, staleLight } from './staleness.ts';
import { MAX_BIAS_TEXELS, type Suspect } from './suspect.ts';

/** One step of a 24-bit depth buffer, or of the half floats that a variance map keeps. */
const depthStep = (filter: string): number => (filter === 'vsm' ? 2 ** -11 : 2 ** -23);

/** Acne, if the receiver is in the map and its bias is less than the slope across the filter's support asks for. */
function selfShadowing({ light, sample, surface }: Reference, suspect: Suspect, map: MapFacts): Explanation | null {
  const { pixel, cosine, supportMetres, depthBiasMetres, ray } = suspect;
  const receiver = sample.receivers[surface.drawAt(pixel)];
  const clearance = depthBiasMetres + map.normalBiasMetres / cosine;
  const slope = (supportMetres * Math.sqrt(1 - Math.min(1, cosine ** 2))) / cosine;
  const rounding = depthStep(light.filter) * metresPerDepth(map, ray.origin, ray.direction);
  const isShort = receiver.castsLitFaces ? clearance < slope + rounding : receiver.casts && clearance < 0;
  return isShort
    ? { cause: rounding > slope && clearance >= 0 ? 'acne/precision' : 'acne/bias', caster: receiver.object }
    : null;
}

/** Acne, if a caster lies just under the receiver, as a floor does under a rug. */
function shadowingFromBelow({ tracer }: Reference, { ray, contactMetres, cosine }: Suspect): Explanation | null {
  const [hit] = tracer.crossings({ ...ray, direction: scaled(ray.direction, -1), distance: contactMetres / cosine });
  return hit ? { cause: 'acne/bias', caster: hit.draw.object } : null;
}

/** Whether the suspect's ray passes where the object has been, widened by this many of its radii. */
const liesOver = ({ places }: ObjectFacts, { ray, reachMetres }: Suspect, radii: number): boolean =>
  places.some((place) => passesThrough(ray.origin, ray.direction, place, reachMetres + radii * place.radius));

/** Says why pixels that should be lit are in shadow; null where a caster that rays cannot meet may rightly shade them. */
export function darkExplainer(reference: Reference): (suspect: Suspect, biased: Trace) => Explanation | null {
  const { light, lightIndex, sample, surface } = reference;
  // Only an object that changes, or that the shadow pass shapes its own way, can cast where it is not.
  const doubtful = [...sample.objects.entries()].filter(
    ([, object]) =>
      object.drawnAgo[lightIndex] !== null &&
      (object.changedAgo !== undefined || object.isShaderDriven || object.shapeTrap),
  );

  const untraceable = sample.objects.filter((object) => object.isUntraceable && object.drawnAgo[lightIndex] !== null);

  function ghostOf(suspect: Suspect, map: MapFacts): Explanation | null {
    const { trace, pixel } = suspect;
    const isOver = (object: ObjectFacts, radii: number): boolean => liesOver(object, suspect, radii);
    const changed = doubtful.find(([, object]) => isNewerThanMap(object, map, lightIndex) && isOver(object, 0));
    if (changed) return { cause: 'stale/caster', caster: changed[0] };

    const cut = trace.hole?.draw;
    const holed = cut && sample.objects[cut.object];
    // Both passes obey a plain alpha test, so there an old map is the likelier cause.
    if (holed && (holed.shapeTrap || cut.cutOut !== 'alpha' || !mayBeStale(holed, map, reference))) {
      return { cause: `parity/${holed.shapeTrap ?? cut.cutOut ?? 'alpha'}`, caster: cut.object };
    }
    for (const radii of [0, 2]) {
      for (const [caster, object] of doubtful) {
        if (object.shapeTrap && isOver(object, radii)) return { cause: `parity/${object.shapeTrap}`, caster };
      }
    }
    const old = doubtful.find(
      ([, object]) => mayBeStale(object, map, reference) && isOver(object, Number(object.isShaderDriven)),
    );
    if (old) return { cause: 'stale/caster', caster: old[0], otherwise: map.ageFrames ? undefined : 'acne/bias' };
    return sample.receivers[surface.drawAt(pixel)].movesLookup ? { cause: 'parity/receiver-position' } : null;
  }

  return (suspect, biased) => {
    const { map, ray, pixel, texelMetres, cosine } = suspect;
    const stale = staleLight(light, map);
    if (stale || !map) return stale as Explanation;
    if (light.reversedDepth && clipOf(map, ray.origin)[2] > 1) return { cause: 'missing/reversed-far' };
    const acne = selfShadowing(reference, suspect, map);
    // Acne is a stipple; a shadow that does not belong is solid.
    if (acne && reference.seen[pixel] > 0.05) return acne;
    const offset = Math.abs(map.normalBiasMetres);
    const displaced: Explanation | null =
      offset > MAX_BIAS_TEXELS * texelMetres
        ? { cause: 'detachment/normal-bias', caster: biased.hit?.draw.object, gapMetres: offset / cosine }
        : null;
    if (displaced && biased.hit && biased.hit.draw.object !== reference.objectAt(pixel)) return displaced;
    const isUnderTrap = doubtful.some(([, object]) => object.shapeTrap && liesOver(object, suspect, 0));
    if (!acne && !isUnderTrap && untraceable.some((object) => liesOver(object, suspect, 0))) return null;
    const known = ghostOf(suspect, map) ?? acne ?? displaced;
    if (known) return known;
    // These two can put a caster anywhere.
    const deformed = doubtful.find(
      ([, object]) =>
        ['shadow-position', 'vertex-node'].includes(object.shapeTrap ?? '') ||
        (object.isShaderDriven && liesOver(object, suspect, 0)),
    );
    if (deformed) return { cause: `parity/${deformed[1].shapeTrap ?? 'deformation'}`, caster: deformed[0] };
    const receiver = sample.receivers[surface.drawAt(pixel)];
    const isStipple = reference.seen[pixel] > 0.05;
    if (receiver.casts) return isStipple ? { cause: 'acne/bias', caster: receiver.object } : { cause: 'parity/unseen' };
    return shadowingFromBelow(reference, suspect) ?? { cause: 'parity/unseen' };
  };
}

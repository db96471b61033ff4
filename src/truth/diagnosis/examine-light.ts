import { quantile } from 'simple-statistics';
import type { Image } from '../../model/evidence/image.ts';
import { kindOf, type LightResult, OVERLAY_COLOURS } from '../../model/evidence/truth.ts';
import { paint, shadedBackdrop } from '../../model/geometry/surface-picture.ts';
import { confirm, explain, findSuspects, type ShadowError } from './errors.ts';
import { groupFaults } from './faults.ts';
import { BLOCKED, type Reference, UNCHECKED } from './reference.ts';
import { withSeams } from './seams.ts';
import type { Suspect } from './suspect.ts';
import { blockerClearance } from './tolerance.ts';

export interface Examination {
  result: Omit<LightResult, 'overlay' | 'rendered'>;
  overlay: Image;
  rendered: Image;
}

/** The lit strips at the casters' feet, tolerated or not. */
function contactGaps(reference: Reference, suspects: Suspect[], errors: ShadowError[]): Suspect[] {
  const detached = new Set(errors.filter(({ cause }) => kindOf(cause) === 'detachment').map(({ suspect }) => suspect));
  const isAtFoot = (suspect: Suspect): boolean =>
    (suspect.trace.hit?.distance ?? Number.POSITIVE_INFINITY) <= suspect.contactMetres;
  return suspects.filter(
    (suspect) =>
      suspect.isFalselyLit && reference.seen[suspect.pixel] > 0.5 && (detached.has(suspect) || isAtFoot(suspect)),
  );
}

function overlayOn(rendered: Image, { truth }: Reference, errors: ShadowError[]): Image {
  const overlay = { ...rendered, data: rendered.data.slice() };
  for (const [pixel, state] of truth.entries()) {
    const isOnHatch = ((pixel % overlay.width) + Math.floor(pixel / overlay.width)) % 3 === 0;
    if (state === UNCHECKED && isOnHatch) paint(overlay, pixel, OVERLAY_COLOURS.unchecked);
  }
  for (const { cause, pixels } of errors)
    for (const pixel of pixels) paint(overlay, pixel, OVERLAY_COLOURS[kindOf(cause)]);
  return overlay;
}

/** Holds one light's rendered visibility against an established reference, and explains what differs. */
export async function examineLight(reference: Reference): Promise<Examination> {
  const suspects = findSuspects(reference);
  const errors = withSeams(reference, await explain(reference, await confirm(reference, suspects)));
  let [checked, unchecked, shadowed, error] = [0, 0, 0, 0];
  for (const [pixel, state] of reference.truth.entries()) {
    if (state === UNCHECKED) unchecked++;
    if (!reference.isChecked(pixel)) continue;
    checked++;
    if (state === BLOCKED) shadowed++;
    error += reference.errorAt(pixel);
  }
  const { name, type, topology, range, box } = reference.light;
  const gaps = contactGaps(reference, suspects, errors);
  const rendered = shadedBackdrop(reference.surface, reference.lightIndex);
  return {
    result: {
      name,
      type,
      topology,
      range,
      box,
      checked,
      unchecked,
      shadowed,
      error,
      contactGapMetres: gaps.length > 0 ? quantile(gaps.map(blockerClearance), 0.9) : 0,
      contactGapPixels: gaps.length,
      faults: groupFaults(reference, errors),
    },
    overlay: overlayOn(rendered, reference, errors),
    rendered,
  };
}

import { quantile } from 'simple-statistics';
import type { Image } from '../../model/evidence/image.ts';
import { kindOf, type LightResult, OVERLAY_COLOURS } from '../../model/evidence/truth.ts';
import { paint, shadedBackdrop } from '../../model/geometry/surface-picture.ts';
import { BLOCKED, type Comparison, UNCHECKED } from './comparison.ts';
import { confirm, explain, findSuspects, type ShadowError } from './errors.ts';
import { groupFaults } from './faults.ts';
import { withSeams } from './seams.ts';
import type { Suspect } from './suspect.ts';
import { blockerClearance } from './tolerance.ts';

export interface Examination {
  result: Omit<LightResult, 'overlay' | 'rendered'>;
  overlay: Image;
  rendered: Image;
}

/** The lit strips at the casters' feet, tolerated or not. */
function contactGaps(comparison: Comparison, suspects: Suspect[], errors: ShadowError[]): Suspect[] {
  const detached = new Set(errors.filter(({ cause }) => kindOf(cause) === 'detachment').map(({ suspect }) => suspect));
  const isAtFoot = (suspect: Suspect): boolean =>
    (suspect.outcome.hit?.distance ?? Number.POSITIVE_INFINITY) <= suspect.contactMetres;
  return suspects.filter(
    (suspect) =>
      suspect.isFalselyLit && comparison.seen[suspect.pixel] > 0.5 && (detached.has(suspect) || isAtFoot(suspect)),
  );
}

function overlayOn(rendered: Image, { truth }: Comparison, errors: ShadowError[]): Image {
  const overlay = { ...rendered, data: rendered.data.slice() };
  for (const [pixel, state] of truth.entries()) {
    const isOnHatch = ((pixel % overlay.width) + Math.floor(pixel / overlay.width)) % 3 === 0;
    if (state === UNCHECKED && isOnHatch) paint(overlay, pixel, OVERLAY_COLOURS.unchecked);
  }
  for (const { cause, pixels } of errors)
    for (const pixel of pixels) paint(overlay, pixel, OVERLAY_COLOURS[kindOf(cause)]);
  return overlay;
}

/** Holds one light's rendered visibility against its ground truth, and explains what differs. */
export async function examineLight(comparison: Comparison): Promise<Examination> {
  const suspects = findSuspects(comparison);
  const errors = withSeams(comparison, await explain(comparison, await confirm(comparison, suspects)));
  let [checked, unchecked, shadowed, error] = [0, 0, 0, 0];
  for (const [pixel, state] of comparison.truth.entries()) {
    if (state === UNCHECKED) unchecked++;
    if (!comparison.isChecked(pixel)) continue;
    checked++;
    if (state === BLOCKED) shadowed++;
    error += comparison.errorAt(pixel);
  }
  const { name, type, topology, range, box } = comparison.light;
  const gaps = contactGaps(comparison, suspects, errors);
  const rendered = shadedBackdrop(comparison.surface, comparison.lightIndex);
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
      faults: groupFaults(comparison, errors),
    },
    overlay: overlayOn(rendered, comparison, errors),
    rendered,
  };
}

import { quantile } from 'simple-statistics';
import { kindOf, type LightResult } from '../../model/evidence/truth.ts';
import { UNSURE } from '../rays/tracer.ts';
import { withCoarseness } from './coarseness.ts';
import { BLOCKED, type Comparison, UNCHECKED } from './comparison.ts';
import { confirm, explain, findSuspects, type ShadowError } from './errors.ts';
import { groupFaults } from './faults.ts';
import { forgottenFlags } from './forgotten-flags.ts';
import { withoutLace } from './lace.ts';
import { reachOf } from './reach.ts';
import { withSeams } from './seams.ts';
import type { Suspect } from './suspect.ts';
import { blockerClearance, isAtContact } from './tolerance.ts';

export interface Examination {
  result: Omit<LightResult, 'overlay' | 'rendered'>;
  errors: ShadowError[];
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

function tally(
  comparison: Comparison,
): Pick<LightResult, 'checked' | 'unchecked' | 'shadowed' | 'error' | 'uncheckedBehind'> {
  const { truth, rays, sample } = comparison;
  let [checked, unchecked, shadowed, error] = [0, 0, 0, 0];
  const behind = new Map<string, number>();
  for (let pixel = 0; pixel < truth.length; pixel++) {
    if (comparison.isChecked(pixel)) {
      checked++;
      if (truth[pixel] === BLOCKED) shadowed++;
      error += comparison.errorAt(pixel);
    } else if (truth[pixel] === UNCHECKED) {
      unchecked++;
      if (rays.sortAt(pixel) !== UNSURE) continue;
      const { name } = sample.objects[sample.geometry.draws[rays.drawIndexAt(pixel)].object];
      behind.set(name, (behind.get(name) ?? 0) + 1);
    }
  }
  return {
    checked,
    unchecked,
    shadowed,
    error,
    uncheckedBehind: [...behind].sort((a, b) => b[1] - a[1]).map(([name]) => name),
  };
}

/** Compares one light's rendered visibility with its ground truth, and explains what differs. */
export async function examineLight(comparison: Comparison): Promise<Examination> {
  const { faint, edge, suspects } = findSuspects(comparison);
  const explained = withoutLace(comparison, await explain(comparison, await confirm(comparison, suspects)));
  const flags = await forgottenFlags(comparison);
  const errors = [...(await withCoarseness(comparison, withSeams(comparison, explained))), ...flags.errors];
  const blamed = new Set(errors.flatMap(({ pixels }) => pixels));
  const excused = suspects.filter(({ pixel }) => !blamed.has(pixel));
  const contact = excused.filter(isAtContact).length;
  const gaps = contactGaps(comparison, suspects, errors);
  const { name, type, topology, range, box, settings, filter, movedAgo } = comparison.light;
  const result = {
    name,
    type,
    topology,
    range,
    box,
    settings,
    filter,
    hasMoved: movedAgo !== undefined,
    hasMovers: comparison.sample.objects.some(
      ({ changedAgo, isShaderDriven }) => changedAgo !== undefined || isShaderDriven,
    ),
    ...tally(comparison),
    excused: { faint, edge, contact, filter: excused.length - contact },
    contactGapMetres: gaps.length > 0 ? quantile(gaps.map(blockerClearance), 0.9) : 0,
    contactGapPixels: gaps.length,
    reach: reachOf(comparison),
    shadowless: flags.shadowless,
    faults: groupFaults(comparison, errors),
  };
  return { result, errors };
}

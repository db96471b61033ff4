import type { Fault } from '../../model/evidence/truth.ts';
import { threshold } from '../../model/thresholds.ts';
import { BLOCKED, type Comparison } from './comparison.ts';
import { FALSELY_DARK } from './falsely-dark.ts';
import { FALSELY_LIT, withBlocker } from './falsely-lit.ts';
import { type Explanation, firstThatHolds } from './hypothesis.ts';
import { type Suspect, suspectAt } from './suspect.ts';
import { beyondTolerance, isBesideEdge } from './tolerance.ts';

const LEAST_FALSE_DARK = threshold('truth.leastFalseDark');
const LEAST_FALSE_LIGHT = threshold('truth.leastFalseLight');
const WHOLLY_WRONG = threshold('truth.whollyWrong');
const MAX_EXAMINED = threshold('truth.maxExamined');

/** A suspect that was examined, and the pixels that it stands for. */
export interface Examined {
  suspect: Suspect;
  pixels: number[];
}

export type ShadowError = Examined & Explanation & Pick<Fault, 'neighbour'>;

export const isWrong = (comparison: Comparison, pixel: number): boolean =>
  comparison.errorAt(pixel) > (comparison.truth[pixel] === BLOCKED ? LEAST_FALSE_LIGHT : LEAST_FALSE_DARK);

/** The wrong pixels that are more than one screen pixel from a true edge. */
export function findSuspects(comparison: Comparison): Suspect[] {
  const wrong = [...comparison.truth.keys()].filter(
    (pixel) => comparison.isChecked(pixel) && isWrong(comparison, pixel) && !isBesideEdge(comparison, pixel),
  );
  return wrong.map((pixel) => suspectAt(comparison, pixel));
}

export async function confirm(comparison: Comparison, suspects: Suspect[]): Promise<Examined[]> {
  const { width } = comparison.surface;
  const block = Math.ceil(Math.sqrt(suspects.length / MAX_EXAMINED));
  const blocks = new Map<string, Examined>();
  for (const suspect of suspects) {
    const { pixel, isFalselyLit } = suspect;
    const key = [
      Math.floor((pixel % width) / block),
      Math.floor(pixel / width / block),
      isFalselyLit,
      comparison.surface.drawAt(pixel),
    ].join();
    const examined = blocks.get(key) ?? { suspect, pixels: [] };
    examined.pixels.push(pixel);
    blocks.set(key, examined);
  }
  const confirmed = await beyondTolerance(
    comparison,
    [...blocks.values()].map(({ suspect }) => suspect),
  );
  return [...blocks.values()].filter(({ suspect }) => confirmed.has(suspect));
}

export async function explain(comparison: Comparison, confirmed: Examined[]): Promise<ShadowError[]> {
  const biased = await comparison.rays.tracer.cast(
    confirmed.map(({ suspect }) => comparison.rays.rayFrom(suspect.lookup)),
  );
  const errors = confirmed.flatMap((examined, index): ShadowError | [] => {
    const { suspect } = examined;
    if (!suspect.map) return { ...examined, cause: 'stale/never-drawn' };
    const clues = { comparison, suspect, map: suspect.map, biased: biased[index] };
    const explanation = suspect.isFalselyLit
      ? firstThatHolds(FALSELY_LIT, withBlocker(clues))
      : firstThatHolds(FALSELY_DARK, clues);
    return explanation ? { ...examined, ...explanation } : [];
  });
  // A shadow that a cache has left behind has a core. Specks on a caster that happens to move do not.
  const isCore = ({ cause, suspect }: ShadowError): boolean =>
    cause === 'stale/caster' && comparison.errorAt(suspect.pixel) > WHOLLY_WRONG;
  const leftBehind = new Set(errors.filter(isCore).map(({ caster }) => caster));
  return errors.map((error) =>
    error.otherwise && !leftBehind.has(error.caster) ? { ...error, cause: error.otherwise } : error,
  );
}

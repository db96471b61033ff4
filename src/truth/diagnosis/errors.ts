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
const GLARING_LEVELS = threshold('truth.glaringLevels');
const WHOLLY_WRONG = threshold('truth.whollyWrong');
const MAX_EXAMINED = threshold('truth.maxExamined');

/** A suspect that was examined, and the pixels that it stands for. */
export interface Examined {
  suspect: Suspect;
  pixels: number[];
}

export type ShadowError = Examined &
  Explanation &
  Pick<Fault, 'neighbour'> & {
    /** How many plainly wrong pixels it counts as. Default: the sum of its pixels' weights. */
    weight?: number;
  };

export function isWrong(comparison: Comparison, pixel: number): boolean {
  const error = comparison.errorAt(pixel);
  if (comparison.truth[pixel] !== BLOCKED) return error > LEAST_FALSE_DARK;
  return error > LEAST_FALSE_LIGHT || (comparison.differsAt(pixel) && comparison.levelsAt(pixel) > GLARING_LEVELS);
}

/** Of the wrong pixels: those that are too faint to see, those within a screen pixel of a true edge, and the rest. */
export function findSuspects(comparison: Comparison): { faint: number; edge: number; suspects: Suspect[] } {
  const found = { faint: 0, edge: 0, suspects: [] as Suspect[] };
  for (let pixel = 0; pixel < comparison.truth.length; pixel++) {
    if (!comparison.isChecked(pixel) || !isWrong(comparison, pixel)) continue;
    if (comparison.weightAt(pixel) === 0) found.faint++;
    else if (isBesideEdge(comparison, pixel)) found.edge++;
    else found.suspects.push(suspectAt(comparison, pixel));
  }
  return found;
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

import type { Fault } from '../../model/evidence/truth.ts';
import { threshold } from '../../model/thresholds.ts';
import { darkExplainer } from './explain-dark.ts';
import { explainLit } from './explain-lit.ts';
import { BLOCKED, type Reference } from './reference.ts';
import type { Explanation } from './staleness.ts';
import { type Suspect, suspectAt } from './suspect.ts';
import { beyondTolerance, isBesideEdge } from './tolerance.ts';

const LEAST_FALSE_DARK = threshold('truth.leastFalseDark');
const LEAST_FALSE_LIGHT = threshold('truth.leastFalseLight');
const WHOLLY_WRONG = 0.95;
/** Past this many, neighbouring pixels share one verdict, so that a scene that is all wrong costs no more. */
const MAX_EXAMINED = 8000;

/** A suspect that was examined, and the pixels that it stands for. */
export interface Examined {
  suspect: Suspect;
  pixels: number[];
}

export type ShadowError = Examined & Explanation & Pick<Fault, 'neighbour'>;

export const isWrong = (reference: Reference, pixel: number): boolean =>
  reference.errorAt(pixel) > (reference.truth[pixel] === BLOCKED ? LEAST_FALSE_LIGHT : LEAST_FALSE_DARK);

/** The wrong pixels that are more than one screen pixel from a true edge. */
export function findSuspects(reference: Reference): Suspect[] {
  const wrong = [...reference.traces.keys()].filter(
    (pixel) => isWrong(reference, pixel) && !isBesideEdge(reference, pixel),
  );
  return wrong.map((pixel) => suspectAt(reference, pixel));
}

export async function confirm(reference: Reference, suspects: Suspect[]): Promise<Examined[]> {
  const { width } = reference.surface;
  const block = Math.ceil(Math.sqrt(suspects.length / MAX_EXAMINED));
  const blocks = new Map<string, Examined>();
  for (const suspect of suspects) {
    const { pixel, isFalselyLit } = suspect;
    const key = [
      Math.floor((pixel % width) / block),
      Math.floor(pixel / width / block),
      isFalselyLit,
      reference.surface.drawAt(pixel),
    ].join();
    const examined = blocks.get(key) ?? { suspect, pixels: [] };
    examined.pixels.push(pixel);
    blocks.set(key, examined);
  }
  const confirmed = await beyondTolerance(
    reference,
    [...blocks.values()].map(({ suspect }) => suspect),
  );
  return [...blocks.values()].filter(({ suspect }) => confirmed.has(suspect));
}

export async function explain(reference: Reference, confirmed: Examined[]): Promise<ShadowError[]> {
  const explainDark = darkExplainer(reference);
  const biased = await reference.tracer.trace(confirmed.map(({ suspect }) => reference.rayFrom(suspect.lookup)));
  const errors = confirmed.flatMap((examined, index) => {
    const { suspect } = examined;
    const explanation = suspect.isFalselyLit
      ? explainLit(reference, suspect, biased[index])
      : explainDark(suspect, biased[index]);
    return explanation ? { ...examined, ...explanation } : [];
  });
  // A shadow that a cache has left behind has a core. Specks on a caster that happens to move do not.
  const isCore = ({ cause, suspect }: ShadowError): boolean =>
    cause === 'stale/caster' && reference.errorAt(suspect.pixel) > WHOLLY_WRONG;
  const leftBehind = new Set(errors.filter(isCore).map(({ caster }) => caster));
  return errors.map((error) =>
    error.otherwise && !leftBehind.has(error.caster) ? { ...error, cause: error.otherwise } : error,
  );
}

import type { Triple } from '../../model/config/plan.ts';
import type { Cause } from '../../model/evidence/truth.ts';

export interface Explanation {
  cause: Cause;
  /** Index of the object at fault. */
  caster?: number;
  /** A point of it that the map should have held. */
  point?: Triple;
  gapMetres?: number;
  /** For a cause that is only suspected: what to call the error if no pixel of this caster's is wholly wrong. */
  otherwise?: Cause;
}

/** The pixel differs from truth for a reason that is no fault. */
export const NO_FAULT = 'no-fault';

/** One possible reason for a wrong pixel. It answers with nothing where it does not hold. */
export type Hypothesis<Clues> = (clues: Clues) => Explanation | typeof NO_FAULT | false | undefined;

/** The first hypothesis that holds, in the table's order. The last of a table always does. */
export function firstThatHolds<Clues>(
  table: Record<string, Hypothesis<Clues>>,
  clues: Clues,
): (Explanation & { hypothesis: string }) | null {
  for (const hypothesis in table) {
    const answer = table[hypothesis](clues);
    if (answer) return answer === NO_FAULT ? null : { ...answer, hypothesis };
  }
  return null;
}

// The viewer bundles this file, so it imports no schema.
import type { Choice, Tuning } from './tuning.ts';

/** What is compared before and after, by metric. */
export const TUNING_METRICS = {
  'truth.visibleErrorRatio': 'Visibly wrong',
  'truth.errorRatio': 'Error',
  'shadow.bytes': 'Bytes',
  'shadow.draws.mean': 'Draws',
};

/** The user's settings, the written ones and the other choices, as the rows of one table. */
export const rowsOf = ({ before, after, verdict, code, choices }: Tuning): Choice[] => [
  { name: 'Yours', verdict: 'skipped', numbers: before },
  ...(code ? [{ name: 'Tuned', verdict, numbers: after, code }] : []),
  ...choices,
];

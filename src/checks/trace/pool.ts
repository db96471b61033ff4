import { tracePartSchema } from '../../model/evidence/trace.ts';

/** Joins captures of one case: the counts are the first's, since they repeat, and the times are those of all. */
export function poolTraceParts(rounds: unknown[]): unknown {
  const parts = rounds.map((round) => tracePartSchema.parse(round));
  return { ...parts[0], rounds: parts.flatMap((part) => part.rounds) };
}

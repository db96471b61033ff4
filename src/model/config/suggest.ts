import { distance } from 'fastest-levenshtein';

const MAX_LISTED = 12;

/** The sentence that follows an unknown name: the nearest known one if it is close, else what is known. */
export function suggest(name: string, known: readonly string[]): string {
  const [nearest] = known
    .map((candidate) => ({ candidate, edits: distance(name.toLowerCase(), candidate.toLowerCase()) }))
    .sort((a, b) => a.edits - b.edits);
  if (!nearest) return 'None is defined.';
  const close = nearest.edits <= Math.max(2, name.length / 3);
  return close || known.length > MAX_LISTED
    ? `Did you mean "${nearest.candidate}"?`
    : `Use one of: ${known.join(', ')}.`;
}

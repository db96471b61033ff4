import type { Comparison } from '../../model/result/comparison.ts';
import type { Finding } from '../../model/result/finding.ts';

function shortfallOf(record: Comparison | null, source: string): string | null {
  if (!record) return 'no decision record shows that it beats one map, CSM and Tile';
  if ((record.source ?? source) !== source) return `its decision record is for ${record.source}, not ${source}`;
  const chosen = record.candidates.find(({ topology }) => topology === record.recommended);
  return chosen?.kind === 'clipmap' ? null : `its decision record recommends ${record.recommended ?? 'nothing'}`;
}

/** The warning for a scene that uses a clipmap which no comparison has justified. */
export function undecidedCache(scene: string, source: string, record: Comparison | null): Finding[] {
  const shortfall = shortfallOf(record, source);
  if (shortfall === null) return [];
  const message = `${scene} uses a clipmap, but ${shortfall}.`;
  const hint = 'Run `shadowcheck compare` on this scene, and commit the record that it writes among the baselines.';
  return [{ rule: 'compare/undecided-cache', kind: 'cache', verdict: 'warn', message, hint }];
}

import type { Comparison } from '../../model/comparison.ts';
import type { Finding } from '../../model/finding.ts';

/** The warning for a scene that uses a clipmap which no comparison has justified. */
export function undecidedCache(scene: string, record: Comparison | null): Finding[] {
  if (record?.candidates.some(({ topology, kind }) => topology === record.recommended && kind === 'clipmap')) return [];
  const message = record
    ? `${scene} uses a clipmap, but its decision record recommends ${record.recommended ?? 'nothing'}.`
    : `${scene} uses a clipmap, but no decision record shows that it beats one map, CSM and Tile.`;
  const hint = 'Run `shadowcheck compare` on this scene, and commit the record that it writes among the baselines.';
  return [{ rule: 'compare/undecided-cache', kind: 'cache', verdict: 'warn', message, hint }];
}

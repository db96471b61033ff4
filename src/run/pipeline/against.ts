import { trendsOf } from '../../judge/upgrade/trends.ts';
import type { CaseReport } from '../../model/result/report.ts';
import type { Against, Upgrade } from '../../model/result/upgrade.ts';
import { catalog } from '../catalog.ts';
import type { Judging } from './judge-saved-case.ts';
import { differences, locate, type Side } from './upgrades.ts';

export interface JudgedRun {
  cases: CaseReport[];
  judging: Judging;
}

const sideOf = ({ id, environment, verdict }: CaseReport, name: string, folder: string): Upgrade['from'] => ({
  case: id,
  three: environment?.three ?? '',
  verdict,
  name,
  folder,
});

/** The earlier pictures are copied, so that the report works without the earlier run. */
function changeOf(from: Side, to: Side): Upgrade {
  const changes = differences(from, to, 'since');
  const folder = from.judged.folder.replace('evidence', 'before');
  for (const { file, diff } of changes.pixels) {
    const source = diff && locate(from, file);
    if (source) to.judging.copies.set(`${folder}/${file}`, source);
  }
  return { ...changes, from: sideOf(from.judged, 'before', folder), to: sideOf(to.judged, 'after', to.judged.folder) };
}

/** Holds a run against the latest of some earlier ones. All were judged alike, so only the scenes differ. */
export function againstOf(now: JudgedRun, others: JudgedRun[]): Against {
  const timeOf = ({ judging }: JudgedRun): string => judging.manifest.capturedAt;
  const earlier = others.toSorted((a, b) => Date.parse(timeOf(a)) - Date.parse(timeOf(b)));
  const base = earlier[earlier.length - 1];
  const onlyIn = (one: JudgedRun, other: JudgedRun): string[] =>
    one.cases.flatMap(({ id }) => (other.cases.some((each) => each.id === id) ? [] : id));
  return {
    runs: [...earlier, now].map(timeOf),
    changes: now.cases.flatMap((judged) => {
      const was = base.cases.find(({ id }) => id === judged.id);
      return was ? changeOf({ judged: was, judging: base.judging }, { judged, judging: now.judging }) : [];
    }),
    addedCases: onlyIn(now, base),
    removedCases: onlyIn(base, now),
    trends:
      earlier.length > 1
        ? trendsOf(
            now.cases,
            earlier.map(({ cases }) => cases),
            catalog,
          )
        : [],
  };
}

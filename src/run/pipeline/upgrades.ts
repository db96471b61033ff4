import { dirname } from 'node:path';
import { compareImages } from '../../checks/golden/compare-images.ts';
import { changesBetween } from '../../judge/upgrade/changes.ts';
import { goldenPartSchema } from '../../model/evidence/golden.ts';
import type { PlannedCase } from '../../model/evidence/manifest.ts';
import type { Finding } from '../../model/result/finding.ts';
import type { CaseReport } from '../../model/result/report.ts';
import type { Upgrade } from '../../model/result/upgrade.ts';
import { EVIDENCE_FILE, readEvidence } from '../../store/evidence.ts';
import { readPng } from '../../store/png.ts';
import { catalog } from '../catalog.ts';
import { type Judging, keepPicture } from './judge-saved-case.ts';

/** A case, and where the files that it names are now. */
export interface Side {
  judged: CaseReport;
  judging: Judging;
}

export const locate = ({ judged, judging }: Side, file: string): string | undefined =>
  judging.copies.get(`${judged.folder}/${file}`);

function goldenShots(side: Side): { file: string; buffer: 'shaded' | 'visibility' }[] {
  const evidenceFile = locate(side, EVIDENCE_FILE);
  const stored = evidenceFile ? readEvidence(dirname(evidenceFile), side.judging.manifest.fingerprint) : null;
  return goldenPartSchema.safeParse(stored?.evidence.parts.golden).data?.shots ?? [];
}

/** The view in which each fault is seen, without the marks of its overlay. */
const viewsOf = ({ pictures }: CaseReport, faults: Finding[]): string[] =>
  faults.flatMap(({ picture }) => {
    const group = pictures.find(({ file }) => file === picture)?.group;
    return pictures.find((each) => each.group === group && each.role === 'actual')?.file ?? [];
  });

/** All that differs between two sides. The pictures of the differences go to the folder of `to`, named with `suffix`. */
export function differences(from: Side, to: Side, suffix: string): Omit<Upgrade, 'from' | 'to'> {
  const changes = changesBetween(from.judged, to.judged, catalog);
  const faultViews = [
    ...viewsOf(to.judged, [...changes.newFaults, ...changes.worseFaults, ...changes.betterFaults]),
    ...viewsOf(from.judged, changes.fixedFaults),
  ];
  const shots = new Map([
    ...faultViews.map((file) => [file, 'shaded'] as const),
    ...goldenShots(to).map(({ file, buffer }) => [file, buffer] as const),
  ]);
  const pixels = [...shots].flatMap(([file, buffer]) => {
    const [before, after] = [from, to].flatMap((side) => locate(side, file) ?? []).map(readPng);
    if (!after || before.width !== after.width || before.height !== after.height) return [];
    const { ratio, diff } = compareImages(before, after, buffer);
    if (ratio === 0) return [{ file, diffRatio: 0 }];
    const diffFile = file.replace(/png$/, `${suffix}.png`);
    keepPicture(to.judging, to.judged.folder, diffFile, diff);
    return [{ file, diffRatio: ratio, diff: diffFile }];
  });
  return { scene: to.judged.scene, topology: to.judged.topology, pixels, ...changes };
}

/** Holds each revision and renderer of a case against the first that was named. `cases` are in the order of `planned`. */
export function upgradesOf(planned: PlannedCase[], cases: CaseReport[], judging: Judging): Upgrade[] {
  const side = (index: number): Upgrade['from'] => ({
    case: cases[index].id,
    three: planned[index].revision ?? cases[index].environment?.three ?? '',
    renderer: planned[index].renderer,
    verdict: cases[index].verdict,
    folder: cases[index].folder,
  });
  return cases.flatMap((to, index) => {
    const { scene, topology } = to;
    const first = cases.findIndex((other) => other.scene === scene && other.topology === topology);
    if (first === index) return [];
    const changes = differences({ judged: cases[first], judging }, { judged: to, judging }, 'upgrade');
    return [{ ...changes, from: side(first), to: side(index) }];
  });
}

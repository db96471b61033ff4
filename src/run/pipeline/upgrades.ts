import { dirname } from 'node:path';
import { compareImages } from '../../checks/golden/compare-images.ts';
import { changesBetween } from '../../judge/upgrade/changes.ts';
import { goldenPartSchema } from '../../model/evidence/golden.ts';
import type { PlannedCase } from '../../model/evidence/manifest.ts';
import type { CaseReport } from '../../model/result/report.ts';
import type { Upgrade } from '../../model/result/upgrade.ts';
import { EVIDENCE_FILE, readEvidence } from '../../store/evidence.ts';
import { readPng } from '../../store/png.ts';
import { catalog } from '../catalog.ts';
import { type Judging, keepPicture } from './judge-saved-case.ts';

function pixelChanges(from: CaseReport, to: CaseReport, judging: Judging): Upgrade['pixels'] {
  const locate = ({ folder }: CaseReport, file: string): string | undefined => judging.copies.get(`${folder}/${file}`);
  const evidenceFile = locate(to, EVIDENCE_FILE);
  const stored = evidenceFile ? readEvidence(dirname(evidenceFile), judging.manifest.fingerprint) : null;
  const shots = goldenPartSchema.safeParse(stored?.evidence.parts.golden).data?.shots ?? [];
  return shots.flatMap(({ file, buffer }) => {
    const [before, after] = [locate(from, file), locate(to, file)];
    if (!before || !after) return [];
    const { ratio, diff } = compareImages(readPng(before), readPng(after), buffer);
    if (ratio === 0) return [{ file, diffRatio: 0 }];
    const diffFile = file.replace(/png$/, 'upgrade.png');
    keepPicture(judging, to.folder, diffFile, diff);
    return [{ file, diffRatio: ratio, diff: diffFile }];
  });
}

/** Holds each revision and renderer of a case against the first that was named. `cases` are in the order of `planned`. */
export function upgradesOf(planned: PlannedCase[], cases: CaseReport[], judging: Judging): Upgrade[] {
  const side = (index: number): Upgrade['from'] => ({
    case: cases[index].id,
    three: planned[index].revision ?? cases[index].environment?.three ?? '',
    renderer: planned[index].renderer,
    verdict: cases[index].verdict,
  });
  return cases.flatMap((to, index) => {
    const { scene, topology } = to;
    const first = cases.findIndex((other) => other.scene === scene && other.topology === topology);
    if (first === index) return [];
    const pixels = pixelChanges(cases[first], to, judging);
    return [
      { scene, topology, from: side(first), to: side(index), pixels, ...changesBetween(cases[first], to, catalog) },
    ];
  });
}

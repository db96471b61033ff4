import { cpSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { asFiles, saveExamined } from '../../capture/save-examined.ts';
import { UsageError } from '../../model/errors.ts';
import { evidenceFolder } from '../../model/evidence/manifest.ts';
import { truthPartSchema } from '../../model/evidence/truth.ts';
import { EVIDENCE_FILE, readEvidence, writeEvidence } from '../../store/evidence.ts';
import { readSample, sampleFileOf, samplesIn } from '../../store/samples.ts';
import { examineStored } from '../../truth/sample/examine-stored.ts';
import type { SavedRun } from './conclude.ts';

/** The run with each stored sample measured and explained anew. The cases that have any are copied to `scratch`. */
export async function diagnoseAgain(run: SavedRun, scratch: string): Promise<SavedRun> {
  const { fingerprint } = run.manifest;
  const cases: SavedRun['cases'] = [];
  for (const { planned, directory } of run.cases) {
    const [from, to] = [directory ?? scratch, scratch].map((root) => join(root, evidenceFolder(planned)));
    const files = samplesIn(from);
    const stored = files.length > 0 && readEvidence(from, fingerprint);
    cases.push({ planned, directory: stored ? scratch : directory });
    if (!stored) continue;
    for (const file of [EVIDENCE_FILE, ...stored.files, ...files]) cpSync(join(from, file), join(to, file));
    const { samples } = truthPartSchema.parse(stored.evidence.parts.truth);
    for (const sample of samples) {
      const file = sampleFileOf(sample.lights[0]?.rendered ?? '');
      if (!files.includes(file)) continue;
      const kept = readSample(join(from, file));
      const examined = asFiles(kept.sample, await examineStored(kept), true);
      const stem = file.slice(0, file.lastIndexOf('.'));
      Object.assign(sample, await saveExamined(stem, examined, (name, png) => writeFile(join(to, name), png)));
    }
    writeEvidence(to, fingerprint, { ...stored.evidence, parts: { ...stored.evidence.parts, truth: { samples } } });
  }
  if (cases.every(({ directory }) => directory !== scratch))
    throw new UsageError('--diagnose: this run has no samples. Run again with SHADOWCHECK_SAMPLES=faults, or all.');
  return { ...run, cases };
}

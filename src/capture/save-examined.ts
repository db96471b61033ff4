import { gzipSync } from 'node:zlib';
import { inspectSample } from '../inspect/inspect-sample.ts';
import { inspectionFileOf } from '../model/evidence/inspection.ts';
import type { TruthPart } from '../model/evidence/truth.ts';
import type { TruthSample } from '../model/evidence/truth-sample.ts';
import type { ExaminedSample } from '../truth/examine-sample.ts';
import { encodePng } from './encode-png.ts';
import { findingsOf, type KeptSamples } from './kept-samples.ts';

/** Its pictures are PNG files, and its inspection is a file too. */
export type EncodedSample = ExaminedSample<Uint8Array> & { inspection: Uint8Array; findings: KeptSamples['largest'] };

export function asFiles(sample: TruthSample, examined: ExaminedSample, withPlan: boolean): EncodedSample {
  const { picture, expected, lights } = examined;
  const results = lights.map(({ result }) => result);
  const findings = findingsOf(results, picture.width * picture.height);
  const {
    cells,
    receiver: _,
    planes: __,
    ...header
  } = inspectSample(sample, examined, { withPlan, hasFindings: findings.size > 0 });
  const bytes = Buffer.concat([Buffer.from(`${JSON.stringify(header)}\n`), new Uint8Array(cells.buffer)]);
  return {
    picture: encodePng(picture),
    expected: expected && encodePng(expected),
    lights: lights.map(({ result, overlay }) => ({ result, overlay: overlay && encodePng(overlay) })),
    findings,
    inspection: gzipSync(bytes, { level: 4 }),
  };
}

/** Saves the pictures under names that start with `stem`, and returns the evidence that names them. */
export async function saveExamined(
  stem: string,
  examined: EncodedSample,
  saveFile: (file: string, data: Uint8Array) => Promise<void>,
): Promise<Pick<TruthPart['samples'][number], 'lights' | 'expected'>> {
  const save = async (name: string, png: Uint8Array): Promise<string> => {
    await saveFile(`${stem}.${name}.png`, png);
    return `${stem}.${name}.png`;
  };
  const rendered = await save('picture', examined.picture);
  await saveFile(inspectionFileOf(rendered) as string, examined.inspection);
  const lights = examined.lights.map(async ({ result, overlay }, index) => ({
    ...result,
    rendered,
    overlay: overlay ? await save(`truth-${index + 1}`, overlay) : rendered,
  }));
  return {
    lights: await Promise.all(lights),
    expected: examined.expected && (await save('expected', examined.expected)),
  };
}

import type { TruthPart } from '../model/evidence/truth.ts';
import type { ExaminedSample } from '../truth/examine-sample.ts';
import { encodePng } from './encode-png.ts';

/** Its pictures are PNG files. */
export type EncodedSample = ExaminedSample<Uint8Array>;

export const withPngs = ({ picture, expected, lights }: ExaminedSample): EncodedSample => ({
  picture: encodePng(picture),
  expected: expected && encodePng(expected),
  lights: lights.map(({ result, overlay }) => ({ result, overlay: overlay && encodePng(overlay) })),
});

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

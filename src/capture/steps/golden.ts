import type { GoldenPart } from '../../model/evidence/golden.ts';
import type { Image } from '../../model/evidence/image.ts';
import { slug } from '../../model/slug.ts';
import type { CaptureContext } from '../step.ts';

export async function captureGolden({ open, saveImage, progress }: CaptureContext): Promise<GoldenPart> {
  const session = await open({ replay: true, environments: true });
  const shots: GoldenPart['shots'] = [];
  const tints: GoldenPart['tints'] = [];
  for (const view of session.views) {
    progress('view', session.views.indexOf(view), session.views.length);
    const save = async (buffer: 'shaded' | 'visibility', image: Image, index: number): Promise<void> => {
      const file = `${slug(view)}.${buffer}${index > 0 ? `-${index + 1}` : ''}.png`;
      await saveImage(file, image);
      shots.push({ view, buffer, file });
    };
    const { shaded, visibility, tint } = await session.page.golden.captureView(view);
    await save('shaded', shaded, 0);
    for (const [index, image] of visibility.entries()) await save('visibility', image, index);
    if (!tint) continue;
    const file = `${slug(view)}.tint.png`;
    await saveImage(file, tint);
    tints.push({ view, file });
  }
  return { files: shots.map(({ file }) => file), shots, tints };
}

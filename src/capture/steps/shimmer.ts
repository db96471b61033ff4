import type { ShimmerPart, ShimmerPictures, ShimmerStep } from '../../model/evidence/shimmer.ts';
import { slug } from '../../model/slug.ts';
import type { CaptureContext } from '../step.ts';

export async function captureShimmer({ open, saveImage }: CaptureContext): Promise<ShimmerPart> {
  const session = await open({ replay: true, plainShadows: true });
  const views: ShimmerPart['views'] = [];
  for (const view of session.views) {
    const { lightCount, stepCount } = await session.page.shimmer.begin(view);
    const steps: ShimmerStep[] = [];
    for (let step = 0; step < stepCount; step++) steps.push(...(await session.page.shimmer.step(step)));
    const images = await session.page.shimmer.pictures();
    const save = async (name: keyof ShimmerPictures): Promise<string> => {
      const file = `${slug(view)}.shimmer-${name}.png`;
      await saveImage(file, images[name]);
      return file;
    };
    const pictures = { heat: await save('heat'), before: await save('before'), after: await save('after') };
    views.push({ view, lightCount, steps, pictures });
  }
  return { views };
}

import type { ShimmerPart, ShimmerPictures } from '../../model/evidence/shimmer.ts';
import { slug } from '../../model/slug.ts';
import { measureShimmer } from '../../truth/shimmer/measure-shimmer.ts';
import type { CaptureContext } from '../step.ts';

export async function captureShimmer({ open, saveImage, progress, keep }: CaptureContext): Promise<ShimmerPart> {
  const session = await open({ replay: true, plainShadows: true });
  const views: ShimmerPart['views'] = [];
  for (const view of session.views) {
    progress('view', session.views.indexOf(view), session.views.length);
    const first = await session.page.shimmer.begin(view);
    const { pictures: images, ...measured } = await measureShimmer(first, session.page.shimmer.move);
    const save = async (name: keyof ShimmerPictures): Promise<string> => {
      // Where nothing shimmers, the three are one.
      if (name !== 'heat' && images[name] === images.heat) return `${slug(view)}.shimmer-heat.png`;
      const file = `${slug(view)}.shimmer-${name}.png`;
      await saveImage(file, images[name]);
      return file;
    };
    const pictures = { heat: await save('heat'), before: await save('before'), after: await save('after') };
    views.push({ view, lightCount: first.lights.length, ...measured, pictures });
    keep({ views });
  }
  return { views };
}

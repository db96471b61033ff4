import type { ResourcesPart } from '../../model/evidence/resources.ts';
import type { CaptureContext } from '../step.ts';

export async function captureResources({ open, saveImage, progress }: CaptureContext): Promise<ResourcesPart> {
  const session = await open();
  const previews: ResourcesPart['previews'] = [];
  for (const { image, ...preview } of await session.page.resources.start()) {
    const file = `shadow-map-${previews.length + 1}.png`;
    await saveImage(file, image);
    previews.push({ ...preview, file });
  }
  for (const view of session.views) await session.page.resources.visit(view);
  progress('along the path');
  for (;;) {
    const inventory = await session.page.resources.advance();
    if (inventory) return { ...inventory, previews };
  }
}

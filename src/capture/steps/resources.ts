import type { Inventory, MapPreview, ResourcesPart } from '../../model/evidence/resources.ts';
import type { CaptureContext } from '../step.ts';

export async function captureResources({ open, saveImage }: CaptureContext): Promise<ResourcesPart> {
  const session = await open();
  const previews: ResourcesPart['previews'] = [];
  for (const { image, ...preview } of await session.call<MapPreview[]>('resources.start')) {
    const file = `shadow-map-${previews.length + 1}.png`;
    await saveImage(file, image);
    previews.push({ ...preview, file });
  }
  for (const view of session.views) await session.call('resources.visit', view);
  for (;;) {
    const inventory = await session.call<Inventory | null>('resources.advance');
    if (inventory) return { ...inventory, previews };
  }
}

import type { ResourcesPart } from '../../model/evidence/resources.ts';
import type { CaptureContext, Tour } from '../step.ts';

export async function captureResources({ tour, saveImage }: CaptureContext): Promise<ResourcesPart> {
  const resources = (await tour()).resources as NonNullable<Tour['resources']>;
  const previews: ResourcesPart['previews'] = [];
  for (const { image, ...preview } of resources.previews) {
    const file = `shadow-map-${previews.length + 1}.png`;
    await saveImage(file, image);
    previews.push({ ...preview, file });
  }
  return { ...resources, previews };
}

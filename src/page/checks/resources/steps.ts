import type { Inventory, MapPreview } from '../../../model/evidence/resources.ts';
import { previewMaps } from '../../renderer/workload/previews.ts';
import type { Director } from '../../stage/director.ts';
import { observers } from '../tour/tour.ts';
import { InventoryKeeper } from './inventory.ts';

let keeper: InventoryKeeper;
let previews: MapPreview[];

/** A target may be allocated anywhere along the path, and a view may show materials that the path never meets. */
export function observe({ stage, probe }: Director): void {
  keeper = new InventoryKeeper();
  observers.push({
    rasterise: ({ leg }) => (leg === 'warm-up' ? 'shadows' : 'nothing'),
    async see({ leg, isLast }) {
      if (leg === 'path' || isLast) keeper.noteFrame(stage);
      if (leg === 'warm-up' && isLast) previews = await previewMaps(probe);
    },
  });
}

export const evidence = ({ probe }: Director): Inventory & { previews: MapPreview[] } => ({
  ...keeper.inventory(probe),
  previews,
});

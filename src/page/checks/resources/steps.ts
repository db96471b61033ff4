import type { Inventory, MapPreview } from '../../../model/evidence/resources.ts';
import { previewMaps } from '../../renderer/workload/previews.ts';
import { realNow } from '../../runtime/clock.ts';
import { discardRecords } from '../../runtime/records.ts';
import type { Director } from '../../stage/director.ts';
import { InventoryKeeper } from './inventory.ts';

const CALL_MS = 1000;

let keeper: InventoryKeeper;
let nextFrame = 0;

/** Only the warm-up's maps are rasterised, for their previews. */
export async function start(director: Director): Promise<MapPreview[]> {
  discardRecords();
  nextFrame = 0;
  keeper = new InventoryKeeper();
  director.rasterise = 'shadows';
  await director.warmUp('path');
  keeper.noteFrame(director.stage);
  director.rasterise = 'nothing';
  return previewMaps(director.probe);
}

/** A view may show materials that the path never meets. */
export async function visit(director: Director, view: string): Promise<void> {
  if (!director.views[view]) return;
  await director.warmUp({ view });
  keeper.noteFrame(director.stage);
}

/** Runs more of the path, since a target may be allocated anywhere along it. Null until the path has ended. */
export async function advance(director: Director): Promise<Inventory | null> {
  const untilMs = realNow() + CALL_MS;
  while (nextFrame < director.plan.frames) {
    if (realNow() > untilMs) return null;
    await director.frame(nextFrame++, 'path');
    keeper.noteFrame(director.stage);
  }
  return keeper.inventory(director.probe);
}

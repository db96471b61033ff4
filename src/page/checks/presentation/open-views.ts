import type { Preparation, PresentationRecord } from '../../../model/evidence/presentation-records.ts';
import { viewNameOf } from '../../../model/geometry/affected-region.ts';
import { followRecords } from './logbook.ts';

/** Which preparations are sealed and not yet joined, as the records come. */
export class OpenViews {
  private readonly cameraIds = new Map<string, number>();
  private readonly unsealed = new Map<string, Preparation>();
  private readonly sealed = new Map<string, Preparation[]>();

  constructor() {
    followRecords((record) => this.follow(record as PresentationRecord));
  }

  /** What a render through this camera is covered by, if the camera is that view's. Oldest first. */
  preparationsOf(view: string, cameraId: number): Preparation[] {
    if (this.cameraIds.get(view) !== cameraId) return [];
    return [...this.sealed.values()].flat().filter((preparation) => viewNameOf(preparation) === view);
  }

  private follow(record: PresentationRecord): void {
    if (record.type === 'presentation/camera-view') this.cameraIds.set(viewNameOf(record), record.cameraId);
    if (record.type === 'presentation/preparation') this.unsealed.set(record.viewPreparationId, record);
    if (record.type === 'presentation/join') this.sealed.delete(record.snapshotId);
    if (record.type !== 'presentation/snapshot') return;
    const named = record.views.flatMap(({ viewPreparationId }) => this.unsealed.get(viewPreparationId) ?? []);
    for (const { viewPreparationId } of named) this.unsealed.delete(viewPreparationId);
    this.sealed.set(record.snapshotId, named);
  }
}

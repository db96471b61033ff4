import type { Box3, Vector3 } from 'three/webgpu';
import { admits, type CachedMap, type Grid } from './cached-map.ts';
import type { Caster } from './caster.ts';
import { type Change, everywhere } from './change.ts';
import type { DepthTarget } from './depth-target.ts';

/** A set that goes unused stops collecting changes here, and is redrawn whole. */
const MAX_PENDING = 4096;

/** The maps that are updated together, one camera's or one lamp's, and their textures. */
export class MapSet<OfGrid extends Grid = Grid> {
  readonly targets: DepthTarget[];
  readonly maps: CachedMap<OfGrid>[];
  private pending: Change[] = [];
  private layersMasks: number[] = [];

  constructor(targets: DepthTarget[], maps: CachedMap<OfGrid>[]) {
    this.targets = targets;
    this.maps = maps;
  }

  /** Changes wait here until the set is next drawn. */
  receive(changes: Change[]): void {
    this.pending = this.pending.length > MAX_PENDING ? [everywhere('overflow')] : this.pending.concat(changes);
  }

  rebase(offset: Vector3): void {
    const shift = offset.clone().negate();
    this.pending = this.pending.map((each) => ({ ...each, bounds: each.bounds?.clone().translate(shift) ?? null }));
  }

  /**
   * Invalidates what has changed, and the casters that other layers bring or take. Returns the bounds of the changes
   * that a map felt; null stands for everywhere.
   */
  applyChanges(layersMasks: number[], casters: ReadonlyMap<unknown, Caster>): Set<Box3 | null> {
    const changes = this.pending.filter(({ layersMask }) => admits(this.layersMasks, layersMask));
    this.pending = [];
    if (layersMasks.join() !== this.layersMasks.join()) {
      for (const { bounds, layersMask, dynamic } of casters.values()) {
        if (admits(layersMasks, layersMask) === admits(this.layersMasks, layersMask) || bounds.isEmpty()) continue;
        changes.push({ bounds, layersMask, reason: 'layers', overlay: dynamic });
      }
      this.layersMasks = layersMasks;
    }
    const felt = new Set<Box3 | null>();
    for (const map of this.maps) {
      map.layersMasks = layersMasks;
      for (const change of changes) {
        const isKnown = change.overlay && map.isOverlayStale && felt.has(change.bounds);
        if (!isKnown && map.notice(change)) felt.add(change.bounds);
      }
    }
    return felt;
  }

  /** Tells the log that none of the maps can be sampled any more. The textures can serve another set. */
  withdraw(reason: string): void {
    for (const map of this.maps) map.withdraw(reason);
  }

  dispose(reason: string): void {
    this.withdraw(reason);
    for (const target of this.targets) target.dispose();
  }
}

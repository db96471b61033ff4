import type { Box3, Renderer, Vector3 } from 'three/webgpu';
import { admits, CachedMap, type Grid, type Policy } from './cached-map.ts';
import type { Caster } from './caster.ts';
import { type Change, everywhere } from './change.ts';
import type { CommitLog } from './commit-log.ts';
import { createDepthTarget, type DepthTarget } from './depth-target.ts';

/** A set that goes unused stops collecting changes here, and is redrawn whole. */
const MAX_PENDING = 4096;

/** How a set's maps lie in textures. */
export interface Storage {
  name: string;
  maps: number;
  /** Of each map. */
  width: number;
  height: number;
  packing: 'layers' | 'textures' | 'quadrants';
  /** Other cameras' maps may rightly be of another size. */
  isPerCamera?: boolean;
}

function createTargets(renderer: Renderer, { name, maps, width, height, packing }: Storage): DepthTarget[] {
  if (packing === 'layers') return [createDepthTarget(renderer, name, width, height, maps)];
  if (packing === 'quadrants') return [createDepthTarget(renderer, name, 2 * width, 2 * height)];
  return Array.from({ length: maps }, (_, index) => createDepthTarget(renderer, name + index, width, height));
}

/** The maps that are updated together, one camera's or one lamp's, and their textures. */
export class MapSet<OfGrid extends Grid = Grid, Layout = unknown> {
  /** In the commit log. */
  readonly name: string;
  readonly storage: Storage;
  readonly targets: DepthTarget[];
  readonly maps: CachedMap<OfGrid>[];
  /** What the last update laid out, beyond each map's grid. */
  layout!: Layout;
  /** The newest change that receivers sample; -1 until the first update ends. */
  committedEpoch = -1;
  /** Rises with each update that commits. */
  commitSerial = 0;
  private pending: Change[] = [];
  private layersMasks: number[] = [];

  /** It takes over the textures of `evicted`, if they fit. */
  constructor(renderer: Renderer, name: string, storage: Storage, policy: Policy, log?: CommitLog, evicted?: MapSet) {
    const { maps, width, height, packing } = storage;
    const spare = evicted?.fits(storage) ? evicted.targets : undefined;
    evicted?.dispose('evicted', spare);
    this.name = name;
    this.storage = storage;
    this.targets = spare ?? createTargets(renderer, storage);
    this.maps = Array.from({ length: maps }, (_, index) => {
      const quadrant = packing === 'quadrants' ? index : 0;
      const slot = {
        target: this.targets[index] ?? this.targets[0],
        layer: packing === 'layers' ? index : 0,
        x: (quadrant & 1) * width,
        y: (quadrant >> 1) * height,
      };
      return new CachedMap<OfGrid>(slot, policy, log?.ofMap(name, index));
    });
  }

  fits({ maps, width, height }: Storage): boolean {
    return maps === this.storage.maps && width === this.storage.width && height === this.storage.height;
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

  /** Tells the log that none of the maps can be sampled any more, and frees the textures but for those that are `kept`. */
  dispose(reason: string, kept?: DepthTarget[]): void {
    for (const map of this.maps) map.withdraw(reason);
    for (const target of kept ? [] : this.targets) target.dispose();
  }
}

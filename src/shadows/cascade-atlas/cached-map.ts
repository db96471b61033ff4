import type { Caster } from '../core/caster.ts';
import { type Change, everywhere } from '../core/change.ts';
import type { Lens } from '../core/lens.ts';
import type { Painter, Slot } from '../core/painter.ts';
import { hull, type Rect, sameRect } from '../core/rect.ts';

/** A lens, with whatever else its owner needs in order to sample the map. */
export interface Pose {
  lens: Lens;
}

/** One depth map that is kept until its pose or its casters change. Receivers read `committed` alone. */
export class CachedMap<MapPose extends Pose = Pose> {
  readonly slot: Slot;
  desired: MapPose | null = null;
  committed: MapPose | null = null;
  /** The committed texels that no longer show the scene. */
  dirty: Rect | null = null;
  readonly reasons = new Set<string>();
  private layersMasks: number[] = [];

  constructor(slot: Slot) {
    this.slot = slot;
  }

  get pending(): boolean {
    return this.desired !== this.committed || this.dirty !== null;
  }

  want(pose: MapPose, reason: string): void {
    this.desired = pose;
    this.reasons.add(reason);
  }

  notice({ bounds, layersMask, reason }: Change): void {
    if (!this.committed || !admits(this.layersMasks, layersMask)) return;
    const { lens } = this.committed;
    if (sameRect(this.dirty, lens.whole)) return;
    const texels = bounds ? lens.texelsOf(bounds) : lens.whole;
    if (!texels) return;
    this.dirty = this.dirty ? hull(this.dirty, texels) : texels;
    this.reasons.add(reason);
  }

  /** A caster is drawn if it is on a layer of every mask. Only those that a new set of masks affects are redrawn. */
  setLayers(masks: number[], casters: Iterable<Caster>): void {
    if (masks.join() === this.layersMasks.join()) return;
    for (const { bounds, layersMask } of casters) {
      const differs = admits(masks, layersMask) !== admits(this.layersMasks, layersMask);
      if (differs && !bounds.isEmpty()) this.notice({ ...everywhere('layers'), bounds });
    }
    this.layersMasks = masks;
  }

  /** One pass: the dirty texels, or all of them under a new pose. Commits after it. */
  redraw(painter: Painter, casters: Iterable<Caster>): { texels: Rect; draws: number } {
    const pose = this.desired as MapPose;
    const texels = (pose === this.committed && this.dirty) || pose.lens.whole;
    const admitted = [...casters].filter(({ layersMask }) => admits(this.layersMasks, layersMask));
    const draws = painter.paint(pose.lens, texels, this.slot, admitted);
    this.committed = pose;
    this.dirty = null;
    this.reasons.clear();
    return { texels, draws };
  }
}

const admits = (masks: number[], layersMask: number): boolean =>
  layersMask === -1 || masks.every((mask) => (mask & layersMask) !== 0);

import type { Box3, Frustum } from 'three/webgpu';
import type { Caster } from './caster.ts';
import type { CasterTracker } from './caster-tracker.ts';
import type { Change } from './change.ts';
import { type MapLog, regionOf } from './commit-log.ts';
import type { Slot } from './depth-drawer.ts';
import type { Lens } from './lens.ts';
import { type MapPlan, type Residency, splitAtWrap } from './map-plan.ts';
import type { Painter } from './painter.ts';
import { coalesce, contains, hull, intersection, type Rect, sameRect, scale, translate } from './rect.ts';
import { Snapshot } from './snapshot.ts';

/** What a map's texels mean. It never changes, so receivers can go on with one while the map waits for another. */
export interface Grid {
  /** The texels that are stored as they are. Any others wrap around onto them. */
  readonly tile: Rect;
  /** Absent for a perspective map. */
  readonly texelMetres?: number;
  lensOf(tile: Rect): Lens;
  frustumOf(texels: Rect): Frustum;
  /** The texels that a box can cover, or null if it is out of sight. */
  texelsOf(boxWorld: Box3): Rect | null;
}

/** What differs between the layouts in how a map is kept. */
export interface Policy {
  /** Each rectangle costs a pass, and merging two costs the casters between them. */
  maxDirtyRects: number;
  /** Moving casters are drawn over the others, and taken out again by a copy, so that they dirty nothing. */
  hasOverlay: boolean;
  /** A map that must wait for its work is withdrawn, since a coarser one serves its receivers. Else it is sampled as it is. */
  fallsThrough: boolean;
}

/** What an update draws with. */
export interface Drawing {
  painter: Painter;
  tracker: CasterTracker;
  /** Whether a receiver of the map can see this mover's shadow. */
  wantsMover?: (mover: Caster) => boolean;
}

/** One publication of a map or its overlay. */
export interface Commit {
  overlay: boolean;
  reason: string;
  /** What each pass drew. Empty for a withdrawal. */
  pieces: Rect[];
  draws: number;
}

const NOWHERE: Rect = { x0: 0, y0: 0, x1: 0, y1: 0 };

/** A caster is drawn if it is on a layer of every mask. */
export const admits = (masks: number[], layersMask: number): boolean =>
  layersMask === -1 || masks.every((mask) => (mask & layersMask) !== 0);

/**
 * A depth map that is kept between frames: a clipmap level, a cascade, a lamp's map or face, or the contact depth.
 * A layout says what it wants of it and when it may draw. It alone publishes, and only after its passes.
 */
export class CachedMap<OfGrid extends Grid = Grid> implements Residency {
  readonly slot: Slot;
  /** The one that is wanted. All rectangles below are in its texels. */
  grid: OfGrid | null = null;
  window = NOWHERE;
  needed = NOWHERE;
  /** The window; or only what is needed, while no texel lasts long enough to repay a prefetch. */
  desired = NOWHERE;
  resident: Rect | null = null;
  dirty: Rect[] = [];
  age = 0;
  /** Rises when the window moves. */
  coverageEpoch = 0;
  layersMasks: number[] = [];
  /** All that receivers ever see. */
  committed: { grid: OfGrid; region: Rect } | null = null;
  /** Holds every texel that a moving caster covers; null when none is there. */
  private overlay: Rect | null = null;
  isOverlayStale = false;
  private readonly movers = new Snapshot();
  /** Why the dirty parts are dirty, or why nothing is resident. */
  private readonly reasons = new Set<string>();
  /** What the log has yet to hear of. */
  private news = { discard: '', coverage: false, dirty: [] as Rect[] };
  private readonly policy: Policy;
  private readonly log: MapLog | undefined;

  constructor(slot: Slot, policy: Policy, log?: MapLog) {
    this.slot = slot;
    this.policy = policy;
    this.log = log;
  }

  get isInvalid(): boolean {
    return !this.resident || this.dirty.length > 0;
  }

  /** Forgets all content, and wants the new grid's tile. */
  regrid(grid: OfGrid, reason: string): void {
    this.grid = grid;
    this.discard(reason);
    this.window = NOWHERE;
    this.cover(grid.tile);
  }

  cover(window: Rect, needed = window, desired = window): void {
    const moved = !sameRect(window, this.window);
    if (moved) this.coverageEpoch++;
    this.news.coverage ||= moved || !sameRect(needed, this.needed) || !sameRect(desired, this.desired);
    Object.assign(this, { window, needed, desired });
  }

  /** Returns whether the change touches anything resident. */
  notice({ bounds, overlay, reason }: Change): boolean {
    if (!this.grid || !this.resident) return false;
    if (!bounds && !(overlay && this.policy.hasOverlay)) {
      this.discard(reason);
      return true;
    }
    if (sameRect(this.dirty[0] ?? null, this.resident) && !this.policy.hasOverlay) return true;
    const touched = bounds ? intersection(this.grid.texelsOf(bounds), this.resident) : this.resident;
    if (!touched) return false;
    if (overlay && this.policy.hasOverlay) this.isOverlayStale = true;
    else {
      this.dirty = coalesce(this.dirty, touched, this.policy.maxDirtyRects);
      this.reasons.add(reason);
    }
    return true;
  }

  /** The casters of a pass over `texels`. */
  castersIn({ tracker, wantsMover }: Drawing, texels: Rect, moving: boolean): Caster[] {
    if (moving && tracker.dynamic.size === 0) return [];
    return tracker
      .within((this.grid as OfGrid).frustumOf(texels), this.policy.hasOverlay ? moving : undefined)
      .filter((caster) => admits(this.layersMasks, caster.layersMask) && (!moving || wantsMover?.(caster) !== false));
  }

  /** Call once an update. Carries out the plan; with none, the map waits. */
  settle(plan: MapPlan | null, drawing: Drawing): Commit[] {
    const { isInvalid, policy } = this;
    const draws = plan !== null && (isInvalid || plan.jobs.length > 0);
    const withdraws = !draws && isInvalid && policy.fallsThrough && this.committed !== null;
    const region = draws ? plan.resident : !withdraws && this.committed?.region;
    const movers = policy.hasOverlay && region ? this.castersIn(drawing, region, true) : [];
    for (const mover of movers) this.movers.note(mover);
    if (this.movers.changed()) this.isOverlayStale = true;
    this.announce(!draws && !policy.fallsThrough);
    const commits: Commit[] = [];
    if (draws || withdraws || this.isOverlayStale) {
      if (this.overlay && this.resident) drawing.painter.copy(this.slot, 'restore');
      if (draws) commits.push(this.drawMap(plan, drawing));
      else if (withdraws) commits.push(this.commit(false, null, 'deferred'));
      if (policy.hasOverlay) commits.push(...this.drawOverlay(drawing, movers, draws));
    }
    this.isOverlayStale = false;
    this.age = plan?.jobs.length || contains(this.committed?.region ?? null, this.desired) ? 0 : this.age + 1;
    return commits;
  }

  /** Tells the log that nothing of the map can be sampled any more. */
  withdraw(reason: string): void {
    if (this.committed) this.commit(false, null, reason);
    if (this.overlay) this.commit(true, null, reason);
  }

  private discard(reason: string): void {
    this.resident = null;
    this.dirty = [];
    this.reasons.add(reason);
    this.news.discard = reason;
    // All earlier work is void, so a sun that keeps moving forces nothing over budget.
    this.age = 0;
  }

  private announce(isDeferred: boolean): void {
    const { log, news, dirty, coverageEpoch } = this;
    this.news = { discard: '', coverage: false, dirty };
    if (!log) return;
    const invalidated = { type: 'cache/invalidated', ...(isDeferred && { deferred: true }) } as const;
    if (news.discard) log({ ...invalidated, reason: news.discard, region: null });
    if (news.coverage) {
      const [region, needed] = [this.desired, this.needed].map(regionOf);
      log({ type: 'cache/desired', reason: news.discard || 'camera', region, needed, coverageEpoch });
    }
    for (const rect of dirty.filter((each) => !news.dirty.includes(each))) {
      log({ ...invalidated, reason: [...this.reasons].join('+'), region: regionOf(rect) });
    }
    if (this.isOverlayStale && this.overlay) log({ ...invalidated, overlay: true, reason: 'movers', region: null });
  }

  private drawMap({ jobs, resident }: MapPlan, drawing: Drawing): Commit {
    const causes = [...this.reasons].join('+');
    const passes = jobs.flatMap(({ region, kind }) =>
      this.paint(drawing, region, false, kind === 'expose' || kind === 'prefetch' ? kind : causes || kind),
    );
    this.resident = resident;
    this.dirty = [];
    this.reasons.clear();
    return this.commit(false, resident, causes || jobs[0].kind, passes);
  }

  private drawOverlay(drawing: Drawing, movers: Caster[], hasMapChanged: boolean): Commit[] {
    const { grid, region } = this.committed ?? {};
    const parts = movers.flatMap(({ bounds }) => intersection(grid?.texelsOf(bounds) ?? null, region ?? null) ?? []);
    if (parts.length === 0) return this.overlay ? [this.commit(true, null, 'no movers')] : [];
    if (hasMapChanged || !this.overlay) drawing.painter.copy(this.slot, 'save');
    const covered = parts.reduce(hull);
    return [this.commit(true, covered, 'movers', this.paint(drawing, covered, true, 'movers'))];
  }

  private paint(drawing: Drawing, region: Rect, overlay: boolean, reason: string): [Rect, number][] {
    const grid = this.grid as OfGrid;
    return splitAtWrap(region, grid.tile).map(({ piece, tile }) => {
      const [texels, casters] = [translate(piece, -tile.x0, -tile.y0), this.castersIn(drawing, piece, overlay)];
      const draws = drawing.painter.drawer.draw(grid.lensOf(tile), texels, this.slot, casters, !overlay);
      this.log?.({ type: 'cache/rendered', ...(overlay && { overlay }), reason, region: regionOf(piece), draws });
      return [piece, draws];
    });
  }

  private commit(overlay: boolean, region: Rect | null, reason: string, passes: [Rect, number][] = []): Commit {
    const grid = this.grid as OfGrid;
    if (overlay) this.overlay = region;
    else this.committed = region && { grid, region };
    const { texelMetres } = grid;
    const box = region && texelMetres && scale(region, texelMetres);
    const place = box
      ? { texelMetres, centreMetres: [(box.x0 + box.x1) / 2, (box.y0 + box.y1) / 2] as [number, number] }
      : {};
    this.log?.({
      type: 'cache/committed',
      ...(overlay && { overlay }),
      reason,
      region: region && regionOf(region),
      ...place,
    });
    const draws = passes.reduce((sum, [, passDraws]) => sum + passDraws, 0);
    return { overlay, reason, pieces: passes.map(([piece]) => piece), draws };
  }
}

import type { Box3, Camera, Vector3 } from 'three/webgpu';
import { type Change, everywhere } from '../core/change.ts';
import { type CommitLog, type MapEvent, regionOf } from '../core/commit-log.ts';
import type { LightBasis } from '../core/light-basis.ts';
import { drawCostOf } from '../core/merging/grouping.ts';
import type { Painter } from '../core/painter.ts';
import { area, contains, intersection, type Rect, sameRect } from '../core/rect.ts';
import { fitDepth } from '../core/snapping.ts';
import { Committer } from './committer.ts';
import type { Content } from './content.ts';
import { followWindow, type LevelLayout, layOut } from './layout.ts';
import { Level } from './level.ts';
import { type ClipmapSettings, type MapGrid, mapGrid, refuse } from './options.ts';
import { schedule } from './scheduler.ts';
import type { ClipmapStatus, ClipmapUpdate } from './status.ts';
import type { Storage } from './storage.ts';

/** What every camera's cache shares. */
export interface Shared {
  settings: ClipmapSettings;
  content: Content;
  log: CommitLog;
}

/** A camera that goes unused stops collecting changes here, and is redrawn whole. */
const MAX_PENDING = 4096;
/** Depth kept free at each end, in windows. A float32 step is then a thousandth of a texel, and refits are rare. */
const DEPTH_GUARD_WINDOWS = 8;
const UNLIMITED = { correctionDraws: Infinity, prefetchDraws: Infinity, maxAge: 0 };

/** One camera's levels. */
export class ViewCache {
  readonly name: string;
  readonly levels: Level[];
  readonly storage: Storage;
  readonly resourceGeneration: number;
  grid: MapGrid;
  /** The sun's, at the last update. */
  basis: LightBasis;
  layersMask = 0;
  /** three's id of the render that this camera last had an update for. */
  renderId = -1;
  private readonly shared: Shared;
  private pending: Change[] = [];
  private committedEpoch = -1;
  private desiredCoverageEpoch = 0;
  private commitSerial = 0;

  constructor(name: string, storage: Storage, resourceGeneration: number, shared: Shared) {
    this.name = name;
    this.storage = storage;
    this.resourceGeneration = resourceGeneration;
    this.shared = shared;
    this.basis = shared.content.sun.basis;
    this.grid = mapGrid(storage.size, 0);
    this.levels = Array.from({ length: shared.settings.levels }, (_, index) => new Level(index, this.basis));
  }

  get status(): ClipmapStatus {
    const missing = (wanted: (level: Level) => Rect): number =>
      this.levels.reduce(
        (sum, level) => sum + 1 - area(intersection(level.committed, wanted(level))) / area(wanted(level)),
        0,
      ) / this.levels.length;
    const { name: view, committedEpoch, desiredCoverageEpoch, commitSerial, resourceGeneration, basis } = this;
    return {
      view,
      contentEpoch: this.shared.content.epoch,
      committedEpoch,
      desiredCoverageEpoch,
      commitSerial,
      resourceGeneration,
      debt: missing((level) => level.desired),
      invalidCoverage: missing((level) => level.needed),
      age: Math.max(...this.levels.map((level) => level.age)),
      basis,
    };
  }

  /** Changes wait here until the camera is next drawn. */
  receive(invalidations: Change[]): void {
    this.pending = this.pending.length > MAX_PENDING ? [everywhere('overflow')] : this.pending.concat(invalidations);
  }

  rebase(offset: Vector3): void {
    const shift = offset.clone().negate();
    this.pending = this.pending.map((each) => ({ ...each, bounds: each.bounds?.clone().translate(shift) ?? null }));
  }

  update(camera: Camera, layersMask: number, painter: Painter): ClipmapUpdate {
    const { settings, content, log } = this.shared;
    const cold = this.committedEpoch < 0;
    const fellThrough = (): boolean => this.levels.some((level) => !contains(level.committed, level.needed));
    const degradedBefore = fellThrough();
    const wholesale =
      (cold && 'first') ||
      (this.layersMask !== layersMask && 'layers') ||
      this.pending.find(({ bounds }) => !bounds)?.reason;
    const bases = this.levels.map((level) => content.sun.basisFor(wholesale ? null : level));
    const layouts = this.layOut(camera, bases);
    this.basis = content.sun.basis;
    this.layersMask = layersMask;
    const discarded = this.levels.map((level) => this.aim(level, layouts[level.index], wholesale));
    const changedBounds = this.applyPending();

    const cost = (index: number, region: Rect): number =>
      drawCostOf(content.castersIn(bases[index], this.levels[index].footprintOf(region), false, layersMask)) + 1;
    const budget = cold
      ? UNLIMITED
      : { ...settings, prefetchDraws: content.sun.isTurning ? 0 : settings.prefetchDraws };
    const plans = schedule(this.levels, cost, budget, this.grid.pageTexels);
    const committer = new Committer(this, content, painter, log);
    for (const level of this.levels) {
      const plan = plans[level.index];
      committer.carryOut(level, plan);
      level.age = plan?.jobs.length || contains(level.committed, level.desired) ? 0 : level.age + 1;
    }
    this.committedEpoch = content.epoch;
    if (committer.commits.length > 0) this.commitSerial++;
    const changedEverywhere = discarded.includes(true) || degradedBefore || fellThrough();
    return { ...this.status, commits: committer.commits, changedBounds, changedEverywhere };
  }

  /** Tells the log that nothing of this camera's can be sampled any more. The textures are the caller's. */
  retire(reason: string): void {
    for (const level of this.levels) {
      for (const overlay of [false, true]) {
        if (!(overlay ? level.committedOverlay : level.committed)) continue;
        this.shared.log.committed(this.event(level, reason, overlay), null);
      }
    }
  }

  event(level: Level, reason: string, overlay = false): MapEvent {
    const contentEpoch = this.shared.content.epoch;
    return { view: this.name, level: level.index, ...(overlay && { overlay }), reason, contentEpoch };
  }

  /** A softness in metres needs a border that depends on the finest texel, which depends on the border. */
  private layOut(camera: Camera, bases: LightBasis[]): LevelLayout[] {
    const { settings } = this.shared;
    const { softness = 0, radius = 0 } = settings;
    for (let radiusTexels = radius; ; ) {
      this.grid = mapGrid(this.storage.size, radiusTexels);
      const layouts = layOut(camera, bases, settings, this.grid, this.levels);
      const { texelMetres, centreTexels } = layouts[0];
      if (!Number.isFinite(texelMetres + centreTexels[0] + centreTexels[1])) {
        refuse(`the matrices of the camera or the light are not finite (view ${this.name}).`);
      }
      // How fine that texel is depends on the player's screen, so a softness too wide for it is narrowed there.
      const wanted = Math.min(softness / texelMetres, Math.floor(this.storage.size / 8));
      if (wanted <= this.grid.maxRadiusTexels) return layouts;
      radiusTexels = wanted;
    }
  }

  /** Moves a level's desired state to the layout. Returns whether that cost it its content. */
  private aim(level: Level, layout: LevelLayout, wholesale: string | undefined): boolean {
    const { content, log } = this.shared;
    const regridded =
      wholesale ||
      (level.basis !== layout.basis && 'light') ||
      (level.texelMetres !== layout.texelMetres && 'projection');
    const window = followWindow(regridded ? null : level.window, layout.centreTexels, this.grid);
    const moved = regridded || !sameRect(window, level.window);
    const needed = intersection(layout.needed, window) as Rect;
    const desired = content.sun.isTurning ? needed : window;
    const asksAnew = moved || !sameRect(needed, level.needed) || !sameRect(desired, level.desired);
    level.basis = layout.basis;
    level.reachMetres = layout.reachMetres;
    level.texelMetres = layout.texelMetres;
    level.window = window;
    level.needed = needed;
    level.desired = desired;

    // Casters beyond the deepest receiver shade nothing; every caster towards the light can.
    const guardMetres = DEPTH_GUARD_WINDOWS * this.storage.size * level.texelMetres;
    const lookedUpTo = layout.receiverDepth.near - guardMetres / 2;
    const near = Math.min(lookedUpTo, content.nearestBefore(level.basis, level.footprintOf(window), lookedUpTo));
    const depth = fitDepth(regridded ? null : level.depth, { near, far: layout.receiverDepth.far }, guardMetres);
    const reason = regridded || (depth !== level.depth && 'depth');
    level.depth = depth;
    if (reason) {
      level.discard(reason);
      // A window that does not wrap is drawn in one pass.
      level.tileCorner = [window.x0, window.y0];
      // All earlier work is void, so a sun that keeps moving forces nothing over budget.
      level.age = 0;
      log.emit(() => ({ type: 'cache/invalidated', ...this.event(level, reason), region: null }));
    }
    if (moved) this.desiredCoverageEpoch++;
    if (asksAnew) {
      log.emit(() => ({
        type: 'cache/desired',
        ...this.event(level, regridded || 'camera'),
        region: regionOf(desired),
        needed: regionOf(needed),
        coverageEpoch: this.desiredCoverageEpoch,
      }));
    }
    return Boolean(reason);
  }

  private applyPending(): Box3[] {
    const relevant = this.pending.filter(({ layersMask }) => layersMask & this.layersMask);
    this.pending = [];
    const felt = new Set<Box3>();
    for (const level of this.levels) {
      const known = level.dirty;
      for (const { bounds, overlay, reason } of relevant) {
        if (!bounds || (overlay && level.overlayStale && felt.has(bounds))) continue;
        if (level.invalidate(level.basis.boundsOf(bounds), overlay, reason)) felt.add(bounds);
      }
      for (const rect of level.dirty.filter((each) => !known.includes(each))) {
        const reason = [...level.reasons].join('+');
        this.shared.log.emit(() => ({
          type: 'cache/invalidated',
          ...this.event(level, reason),
          region: regionOf(rect),
        }));
      }
      if (level.overlayStale && level.committedOverlay) {
        this.shared.log.emit(() => ({ type: 'cache/invalidated', ...this.event(level, 'movers', true), region: null }));
      }
    }
    return [...felt];
  }
}

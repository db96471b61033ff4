import { type CommitLog, regionOf } from '../core/commit-log.ts';
import type { Painter, Slot } from '../core/painter.ts';
import { type Rect, sameRect, translate } from '../core/rect.ts';
import { CachedMap, type Pose } from './cached-map.ts';
import type { SceneWatch } from './scene-watch.ts';

export interface GridPose extends Pose {
  /** The map's texels on its level's grid. */
  region: Rect;
  /** Absent for a perspective map. */
  texelMetres?: number;
}

/** A shadow map that tells the commit log what becomes of it. */
export class LoggedMap<MapPose extends GridPose = GridPose> extends CachedMap<MapPose> {
  private readonly log: CommitLog;
  private readonly name: { view: string; level: number };
  private coverageEpoch = 0;
  private announced: { desired: MapPose | null; dirty: Rect | null } = { desired: null, dirty: null };

  constructor(slot: Slot, log: CommitLog, view: string, level: number) {
    super(slot);
    this.log = log;
    this.name = { view, level };
  }

  /** Logs what the map is waiting for, and draws it unless `painter` is null. Returns the draws. */
  settle(watch: SceneWatch, painter: Painter | null): number {
    const { log } = this;
    const { region, texelMetres } = this.desired as MapPose;
    const event = { ...this.name, reason: [...this.reasons].join('+'), contentEpoch: watch.epoch };
    if (!sameRect(region, this.announced.desired?.region ?? null)) {
      const coverageEpoch = ++this.coverageEpoch;
      log.emit(() => ({ type: 'cache/desired', ...event, region: regionOf(region), coverageEpoch }));
    }
    if (this.dirty && this.committed && !sameRect(this.dirty, this.announced.dirty)) {
      const { x0, y0 } = this.committed.region;
      const dirty = regionOf(translate(this.dirty, x0, y0));
      log.emit(() => ({ type: 'cache/invalidated', ...event, region: dirty, ...(!painter && { deferred: true }) }));
    }
    this.announced = { desired: this.desired, dirty: painter ? null : this.dirty };
    if (!painter) return 0;

    const { texels, draws } = this.redraw(painter, watch.casters);
    log.rendered(event, translate(texels, region.x0, region.y0), draws);
    log.committed(event, region, texelMetres);
    return draws;
  }

  /** Logs that receivers sample the map no longer. */
  withdraw(reason: string, contentEpoch: number): void {
    if (this.committed) this.log.committed({ ...this.name, reason, contentEpoch }, null);
    this.committed = null;
  }
}

import { type CommitLog, regionOf } from '../core/commit-log.ts';
import type { LightBasis } from '../core/light-basis.ts';
import { type Rect, sameRect } from '../core/rect.ts';
import type { Content } from './content.ts';
import { splitAtWrap } from './layout.ts';
import type { Level } from './level.ts';
import type { Painter, Stroke } from './painter.ts';
import type { LevelPlan } from './scheduler.ts';
import type { ClipmapCommit } from './status.ts';
import type { Storage } from './storage.ts';

/** What a committer needs of the camera's cache. */
interface Destination {
  name: string;
  storage: Storage;
  basis: LightBasis;
  layersMask: number;
}

/** Carries out one update's plans. It alone publishes a level, and only after that level's passes. */
export class Committer {
  readonly commits: ClipmapCommit[] = [];
  private readonly view: Destination;
  private readonly content: Content;
  private readonly painter: Painter;
  private readonly log: CommitLog;

  constructor(view: Destination, content: Content, painter: Painter, log: CommitLog) {
    this.view = view;
    this.content = content;
    this.painter = painter;
    this.log = log;
  }

  carryOut(level: Level, plan: LevelPlan | null): void {
    if (plan && (plan.jobs.length > 0 || level.dirty.length > 0)) this.drawMap(level, plan);
    else if (level.committed && (level.dirty.length > 0 || !level.resident))
      this.commit(level, false, null, 'deferred');
    this.drawOverlay(level);
  }

  private drawMap(level: Level, plan: LevelPlan): void {
    const causes = [...level.reasons].join('+');
    const strokes = plan.jobs.flatMap(({ region, kind }) =>
      splitAtWrap(region, this.view.storage.size).map((part) => ({
        ...part,
        level,
        overlay: false,
        casters: this.content.castersIn(level.footprintOf(part.piece), false, this.view.layersMask),
        reason: kind === 'expose' || kind === 'prefetch' ? kind : causes || kind,
      })),
    );
    this.commit(level, false, plan.resident, causes || plan.jobs[0].kind, strokes);
    level.resident = plan.resident;
    level.dirty = [];
    level.reasons.clear();
  }

  /** The overlay is small enough to redraw whole, so it does not wrap and takes one pass. */
  private drawOverlay(level: Level): void {
    const region = level.committed;
    const follows = this.commits.at(-1)?.level === level.index && !sameRect(region, level.committedOverlay);
    if (!level.overlayStale && !follows) return;
    level.overlayStale = false;
    const casters = region ? this.content.castersIn(level.footprintOf(region), true, this.view.layersMask) : [];
    if (region && casters.length > 0) {
      const { size } = this.view.storage;
      const tile = { ...region, x1: region.x0 + size, y1: region.y0 + size };
      this.commit(level, true, region, 'movers', [
        { level, overlay: true, tile, piece: tile, casters, reason: 'movers' },
      ]);
    } else if (level.committedOverlay) {
      this.commit(level, true, null, 'no movers');
    }
  }

  private commit(
    level: Level,
    overlay: boolean,
    region: Rect | null,
    reason: string,
    strokes: (Stroke & { reason: string })[] = [],
  ): void {
    const { name: view, storage, basis } = this.view;
    const map = { view, level: level.index, ...(overlay && { overlay }), contentEpoch: this.content.epoch };
    let total = 0;
    for (const stroke of strokes) {
      const draws = this.painter.paint(storage, basis, stroke);
      total += draws;
      this.log.emit(() => ({
        type: 'cache/rendered',
        ...map,
        reason: stroke.reason,
        region: regionOf(stroke.piece),
        draws,
      }));
    }
    level[overlay ? 'committedOverlay' : 'committed'] = region;
    const { texelMetres } = level;
    this.log.emit(() => ({
      type: 'cache/committed',
      ...map,
      reason,
      region: region && regionOf(region),
      ...(region && {
        texelMetres,
        centreMetres: [((region.x0 + region.x1) / 2) * texelMetres, ((region.y0 + region.y1) / 2) * texelMetres],
      }),
    }));
    const regionsLight = strokes.map(({ piece }) => level.boxOf(piece));
    this.commits.push({ level: level.index, overlay, reason, regionsLight, draws: total });
  }
}

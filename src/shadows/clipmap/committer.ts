import type { Caster } from '../core/caster.ts';
import type { CommitLog, MapEvent } from '../core/commit-log.ts';
import { orthographicLens } from '../core/lens.ts';
import type { Painter } from '../core/painter.ts';
import { hull, inflate, intersection, type Rect, sameRect, translate } from '../core/rect.ts';
import { coveringTexels } from '../core/snapping.ts';
import type { Content } from './content.ts';
import { splitAtWrap } from './layout.ts';
import type { Level } from './level.ts';
import type { LevelPlan } from './scheduler.ts';
import type { ClipmapCommit } from './status.ts';
import type { Storage } from './storage.ts';

/** What a committer needs of the camera's cache. */
interface Destination {
  storage: Storage;
  layersMask: number;
  event(level: Level, reason: string, overlay: boolean): MapEvent;
}

/** One pass. */
interface Stroke {
  /** The map's worth of the level's grid that the texture stands for. */
  tile: Rect;
  piece: Rect;
  casters: Caster[];
  reason: string;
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
      splitAtWrap(region, this.view.storage.size, level.tileCorner).map((part) => ({
        ...part,
        casters: this.content.castersIn(level.basis, level.footprintOf(part.piece), false, this.view.layersMask),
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
    const casters = region
      ? this.content.castersIn(level.basis, level.footprintOf(region), true, this.view.layersMask)
      : [];
    if (region && casters.length > 0) {
      const { size } = this.view.storage;
      const metres = casters.map(({ bounds }) => level.basis.boundsOf(bounds) as Rect).reduce(hull);
      level.moverTexels = intersection(inflate(coveringTexels(metres, level.texelMetres), 1), region) ?? region;
      const tile = { ...region, x1: region.x0 + size, y1: region.y0 + size };
      this.commit(level, true, region, 'movers', [{ tile, piece: tile, casters, reason: 'movers' }]);
    } else if (level.committedOverlay) {
      this.commit(level, true, null, 'no movers');
    }
  }

  private commit(level: Level, overlay: boolean, region: Rect | null, reason: string, strokes: Stroke[] = []): void {
    const { view, log } = this;
    let total = 0;
    for (const { tile, piece, casters, reason: why } of strokes) {
      const lens = orthographicLens(level.basis, level.boxOf(tile), view.storage.size);
      const slot = view.storage.slot(level.index, overlay);
      const draws = this.painter.paint(lens, translate(piece, -tile.x0, -tile.y0), slot, casters);
      log.rendered(view.event(level, why, overlay), piece, draws);
      total += draws;
    }
    level[overlay ? 'committedOverlay' : 'committed'] = region;
    log.committed(view.event(level, reason, overlay), region, level.texelMetres);
    const regionsLight = strokes.map(({ piece }) => level.boxOf(piece));
    this.commits.push({ level: level.index, overlay, reason, regionsLight, draws: total });
  }
}

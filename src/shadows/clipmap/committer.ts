import type { Caster } from '../core/caster.ts';
import type { CommitLog, MapEvent } from '../core/commit-log.ts';
import { orthographicLens } from '../core/lens.ts';
import type { Painter } from '../core/painter.ts';
import { hull, inflate, intersection, type Rect, translate } from '../core/rect.ts';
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
    const draws = plan && (plan.jobs.length > 0 || level.dirty.length > 0);
    const withdraws = !draws && level.committed && (level.dirty.length > 0 || !level.resident);
    if (!draws && !withdraws && !level.overlayStale) return;
    if (level.committedOverlay && level.resident) this.view.storage.copy(level.index, 'restore');
    if (draws) this.drawMap(level, plan);
    else if (withdraws) this.commit(level, false, null, 'deferred');
    this.drawOverlay(level, Boolean(draws) || !level.committedOverlay);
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

  /** Moving casters are drawn into the map itself, so receivers read one texture. A copy takes them out again. */
  private drawOverlay(level: Level, needsBackup: boolean): void {
    const region = level.committed;
    level.overlayStale = false;
    const casters = region
      ? this.content.castersIn(level.basis, level.footprintOf(region), true, this.view.layersMask)
      : [];
    if (region && casters.length > 0) {
      const { size } = this.view.storage;
      const metres = casters.map(({ bounds }) => level.basis.boundsOf(bounds) as Rect).reduce(hull);
      const covered = intersection(inflate(coveringTexels(metres, level.texelMetres), 1), region) ?? region;
      if (needsBackup) this.view.storage.copy(level.index, 'save');
      const strokes = splitAtWrap(covered, size, level.tileCorner).map((part) => ({
        ...part,
        casters,
        reason: 'movers',
      }));
      this.commit(level, true, covered, 'movers', strokes);
    } else if (level.committedOverlay) {
      this.commit(level, true, null, 'no movers');
    }
  }

  private commit(level: Level, overlay: boolean, region: Rect | null, reason: string, strokes: Stroke[] = []): void {
    const { view, log } = this;
    let total = 0;
    for (const { tile, piece, casters, reason: why } of strokes) {
      const lens = orthographicLens(level.basis, level.boxOf(tile), view.storage.size);
      const slot = view.storage.slot(level.index);
      const draws = this.painter.paint(lens, translate(piece, -tile.x0, -tile.y0), slot, casters, !overlay);
      log.rendered(view.event(level, why, overlay), piece, draws);
      total += draws;
    }
    level[overlay ? 'committedOverlay' : 'committed'] = region;
    log.committed(view.event(level, reason, overlay), region, level.texelMetres);
    const regionsLight = strokes.map(({ piece }) => level.boxOf(piece));
    this.commits.push({ level: level.index, overlay, reason, regionsLight, draws: total });
  }
}

import { type Box3, type Camera, type DirectionalLight, MathUtils, type Renderer, type Vector3 } from 'three/webgpu';
import { maxTextureSize } from '../core/backend.ts';
import type { CachedMap, Drawing } from '../core/cached-map.ts';
import { CasterTracker } from '../core/caster-tracker.ts';
import { CommitLog } from '../core/commit-log.ts';
import { casterLayers } from '../core/host.ts';
import type { LightBasis } from '../core/light-basis.ts';
import type { MapPlan } from '../core/map-plan.ts';
import type { MapSet, Storage } from '../core/map-set.ts';
import { drawCostOf } from '../core/merging/grouping.ts';
import { area, contains, intersection, type Rect } from '../core/rect.ts';
import { SceneWatch } from '../core/scene-watch.ts';
import { ShadowCache, type Update } from '../core/shadow-cache.ts';
import { aimAtSun, type SunGrid } from '../core/sun-grid.ts';
import { SunPace } from '../core/sun-pace.ts';
import { followWindow, layOutSoftly } from './layout.ts';
import { type ClipmapSettings, type MapGrid, mapGrid, refuse, usesArray } from './options.ts';
import { schedule } from './scheduler.ts';
import { type ShadesBetween, shadesBetween } from './shadow-reach.ts';
import type { ClipmapStatus, ClipmapUpdate } from './status.ts';

interface Layout {
  grid: MapGrid;
  reachesMetres: number[];
  /** The sun's. */
  basis: LightBasis;
  resourceGeneration: number;
  /** A level got another grid, or did not hold all that was needed of it. */
  wasUnsettled: boolean;
  shadesBetween: ShadesBetween | undefined;
}

/** One camera's levels, finest first. */
export type LevelSet = MapSet<SunGrid, Layout>;

const UNLIMITED = { correctionDraws: Infinity, prefetchDraws: Infinity, maxAge: 0 };

/** Some of its receivers are left to a coarser level. */
const fallsThrough = (map: CachedMap): boolean => !contains(map.committed?.region ?? null, map.needed);

/** The clipmap's layout: nested levels whose windows follow the camera, and wrap around. */
export class Levels extends ShadowCache<SunGrid, Layout> {
  readonly settings: ClipmapSettings;
  readonly rangeMetres: number;
  /** Its own, since the hints and `settleFrames` are this node's. */
  readonly sceneWatch: SceneWatch;
  override readonly log: CommitLog;
  protected readonly policy = { maxDirtyRects: 8, hasOverlay: true, fallsThrough: true };
  protected readonly maxViews: number;
  private readonly light: DirectionalLight;
  private readonly sun: SunPace;
  private generations = 0;

  constructor(light: DirectionalLight, settings: ClipmapSettings) {
    super();
    this.light = light;
    this.settings = settings;
    this.rangeMetres = settings.distance;
    this.maxViews = settings.maxViews;
    this.sceneWatch = new SceneWatch(new CasterTracker(settings.settleFrames), true);
    this.sun = new SunPace(MathUtils.degToRad(settings.lightTolerance));
    this.log = new CommitLog(light, settings.onRecord);
  }

  get renderer(): Renderer | undefined {
    return this.painter?.renderer;
  }

  /** Light space moves with the world, so every texel keeps its meaning. */
  rebase(offset: Vector3): void {
    const views = this.views.all;
    const drawnIn = views.flatMap(({ maps }) => maps.flatMap(({ grid }) => grid?.basis ?? []));
    const published = views.flatMap(({ layout }) => layout?.basis ?? []);
    for (const basis of new Set([this.sun.basis, ...drawnIn, ...published])) basis.anchor.sub(offset);
    for (const view of views) view.rebase(offset);
    this.sceneWatch.tracker.rebase(offset);
  }

  statusOf({ name, maps, committedEpoch, commitSerial, layout }: LevelSet): ClipmapStatus {
    const total = (of: (map: CachedMap) => number): number => maps.reduce((sum, map) => sum + of(map), 0);
    const missing = (part: 'desired' | 'needed'): number =>
      total((map) => 1 - area(intersection(map.committed?.region ?? null, map[part])) / area(map[part])) / maps.length;
    return {
      view: name,
      contentEpoch: this.sceneWatch.epoch,
      committedEpoch,
      desiredCoverageEpoch: total((map) => map.coverageEpoch),
      commitSerial,
      resourceGeneration: layout.resourceGeneration,
      debt: missing('desired'),
      invalidCoverage: missing('needed'),
      age: Math.max(...maps.map((map) => map.age)),
      basis: layout.basis,
    };
  }

  describeUpdate({ view, commits, felt }: Update<LevelSet>): ClipmapUpdate {
    const { maps, layout } = view;
    return {
      ...this.statusOf(view),
      commits: commits.flatMap((ofLevel, level) =>
        ofLevel.map(({ pieces, ...commit }) => {
          const regionsLight = pieces.map((piece) => (maps[level].grid as SunGrid).boxOf(piece));
          return { ...commit, level, regionsLight };
        }),
      ),
      changedEverywhere: felt.delete(null) || layout.wasUnsettled || maps.some(fallsThrough),
      changedBounds: [...felt] as Box3[],
    };
  }

  protected watchOf(): SceneWatch {
    return this.sceneWatch;
  }

  protected layersFor(camera: Camera): number[] {
    return [casterLayers(this.light.shadow, camera)];
  }

  protected storageFor(renderer: Renderer): Storage {
    const { settings } = this;
    const { width, height } = this.light.shadow.mapSize;
    if (width !== height) refuse(`levels are square, and light.shadow.mapSize is ${width} x ${height}.`);
    const { size } = mapGrid(Math.min(width, maxTextureSize(renderer)), settings.radius ?? 0);
    const packing = usesArray(settings) ? 'layers' : 'textures';
    return { name: 'ClipmapShadowDepth', maps: settings.levels, width: size, height: size, packing };
  }

  protected aim({ maps, storage, layout }: LevelSet, camera: Camera, watch: SceneWatch): Layout {
    const { sun } = this;
    if (sun.follow(this.light, watch.tracker)) watch.epoch++;
    let wasUnsettled = maps.some(fallsThrough);
    const grids = maps.map((map) => map.grid);
    const { grid, levels } = layOutSoftly(camera, sun.basesFor(grids), this.settings, storage.width, grids);
    for (const [index, level] of levels.entries()) {
      const map = maps[index];
      const isSameGrid = map.grid?.basis === level.basis && map.grid.texelMetres === level.texelMetres;
      const window = followWindow(isSameGrid ? map.window : null, level.centreTexels, grid);
      if (aimAtSun(map, { ...level, window }, watch.tracker, true)) wasUnsettled = true;
      const needed = intersection(level.needed, window) as Rect;
      map.cover(window, needed, sun.isTurning ? needed : window);
    }
    return {
      grid,
      reachesMetres: levels.map((level) => level.reachMetres),
      basis: sun.basis,
      resourceGeneration: layout?.resourceGeneration ?? ++this.generations,
      wasUnsettled,
      shadesBetween: shadesBetween(camera, sun.basis.forward),
    };
  }

  protected override plan({ maps, layout, committedEpoch }: LevelSet, drawing: Drawing): (MapPlan | null)[] {
    const { settings, sun } = this;
    const cost = (index: number, region: Rect): number => drawCostOf(maps[index].castersIn(drawing, region, false)) + 1;
    const budget = { ...settings, prefetchDraws: sun.isTurning ? 0 : settings.prefetchDraws };
    return schedule(maps, cost, committedEpoch < 0 ? UNLIMITED : budget, layout.grid.pageTexels);
  }

  /** A mover is drawn on every frame, so it is left out of the levels in which no receiver can see its shadow. */
  protected override moversFor({ maps, layout }: LevelSet, index: number): Drawing['wantsMover'] {
    const { reachesMetres, shadesBetween } = layout;
    const finer = maps.findLastIndex((map, at) => at < index && !fallsThrough(map));
    const from = (reachesMetres[finer] ?? 0) * (1 - this.settings.fade);
    return shadesBetween && (({ bounds }) => shadesBetween(bounds, from, reachesMetres[index]));
  }
}

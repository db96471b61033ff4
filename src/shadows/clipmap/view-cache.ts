import type { Box3, Camera } from 'three/webgpu';
import { CachedMap, type Drawing } from '../core/cached-map.ts';
import type { CommitLog } from '../core/commit-log.ts';
import type { DepthTarget } from '../core/depth-target.ts';
import type { LightBasis } from '../core/light-basis.ts';
import { MapSet } from '../core/map-set.ts';
import { drawCostOf } from '../core/merging/grouping.ts';
import { area, contains, intersection, type Rect } from '../core/rect.ts';
import type { SceneWatch } from '../core/scene-watch.ts';
import type { Sun } from '../core/sun.ts';
import type { SunGrid } from '../core/sun-grid.ts';
import { followWindow, type LevelLayout, layOut } from './layout.ts';
import { type ClipmapSettings, type MapGrid, mapGrid, refuse } from './options.ts';
import { schedule } from './scheduler.ts';
import type { ClipmapStatus, ClipmapUpdate } from './status.ts';

/** What every camera's cache shares. */
export interface Shared {
  settings: ClipmapSettings;
  watch: SceneWatch;
  sun: Sun;
  log: CommitLog;
}

const POLICY = { maxDirtyRects: 8, hasOverlay: true, fallsThrough: true };
const UNLIMITED = { correctionDraws: Infinity, prefetchDraws: Infinity, maxAge: 0 };

/** One camera's levels, finest first. */
export class ViewCache extends MapSet<SunGrid> {
  readonly name: string;
  grid: MapGrid;
  reachesMetres: number[] = [];
  /** The sun's, at the last update. */
  basis: LightBasis;
  /** three's id of the render that this camera last had an update for. */
  renderId = -1;
  private readonly shared: Shared;
  private readonly resourceGeneration: number;
  private committedEpoch = -1;
  private commitSerial = 0;

  /** `targets` are one array, or one for each level. */
  constructor(name: string, targets: DepthTarget[], resourceGeneration: number, shared: Shared) {
    const levels = Array.from({ length: shared.settings.levels }, (_, level) => {
      const slot = targets.length > 1 ? { target: targets[level], layer: 0 } : { target: targets[0], layer: level };
      return new CachedMap<SunGrid>(slot, POLICY, shared.log.ofMap(name, level));
    });
    super(targets, levels);
    this.name = name;
    this.resourceGeneration = resourceGeneration;
    this.shared = shared;
    this.basis = shared.sun.pace.basis;
    this.grid = mapGrid(targets[0].width, 0);
  }

  get status(): ClipmapStatus {
    const { name: view, maps, committedEpoch, commitSerial, resourceGeneration, basis } = this;
    const total = (of: (map: CachedMap) => number): number => maps.reduce((sum, map) => sum + of(map), 0);
    const missing = (part: 'desired' | 'needed'): number =>
      total((map) => 1 - area(intersection(map.committed?.region ?? null, map[part])) / area(map[part])) / maps.length;
    return {
      view,
      contentEpoch: this.shared.watch.epoch,
      committedEpoch,
      desiredCoverageEpoch: total((map) => map.coverageEpoch),
      commitSerial,
      resourceGeneration,
      debt: missing('desired'),
      invalidCoverage: missing('needed'),
      age: Math.max(...maps.map((map) => map.age)),
      basis,
    };
  }

  update(camera: Camera, layersMask: number, drawing: Drawing<SunGrid>): ClipmapUpdate {
    const { settings, watch, sun } = this.shared;
    const { maps } = this;
    const { isTurning } = sun.pace;
    const fellThrough = (): boolean => maps.some((map) => !contains(map.committed?.region ?? null, map.needed));
    let changedEverywhere = fellThrough();
    this.basis = sun.pace.basis;
    for (const [index, layout] of this.layOut(camera).entries()) {
      const map = maps[index];
      const isSameGrid = map.grid?.basis === layout.basis && map.grid.texelMetres === layout.texelMetres;
      const window = followWindow(isSameGrid ? map.window : null, layout.centreTexels, this.grid);
      if (sun.aim(map, { ...layout, window }, true)) changedEverywhere = true;
      const needed = intersection(layout.needed, window) as Rect;
      map.cover(window, needed, isTurning ? needed : window);
      this.reachesMetres[index] = layout.reachMetres;
    }
    const felt = this.applyChanges([layersMask], watch.tracker.casters);

    const cost = (index: number, region: Rect): number => drawCostOf(maps[index].castersIn(drawing, region, false)) + 1;
    const budget = { ...settings, prefetchDraws: isTurning ? 0 : settings.prefetchDraws };
    const plans = schedule(maps, cost, this.committedEpoch < 0 ? UNLIMITED : budget, this.grid.pageTexels);
    const commits = maps.flatMap((map, level) =>
      map.settle(plans[level], drawing).map(({ pieces, ...commit }) => {
        const regionsLight = pieces.map((piece) => (map.grid as SunGrid).boxOf(piece));
        return { ...commit, level, regionsLight };
      }),
    );
    this.committedEpoch = watch.epoch;
    if (commits.length > 0) this.commitSerial++;
    changedEverywhere = felt.delete(null) || changedEverywhere || fellThrough();
    return { ...this.status, commits, changedBounds: [...felt] as Box3[], changedEverywhere };
  }

  /** A softness in metres needs a border that depends on the finest texel, which depends on the border. */
  private layOut(camera: Camera): LevelLayout[] {
    const { settings, sun } = this.shared;
    const { softness = 0, radius = 0 } = settings;
    const { size } = this.grid;
    const grids = this.maps.map((map) => map.grid);
    const bases = grids.map((grid) => sun.pace.basisFor(grid));
    for (let radiusTexels = radius; ; ) {
      this.grid = mapGrid(size, radiusTexels);
      const layouts = layOut(camera, bases, settings, this.grid, grids);
      const { texelMetres, centreTexels } = layouts[0];
      if (!Number.isFinite(texelMetres + centreTexels[0] + centreTexels[1])) {
        refuse(`the matrices of the camera or the light are not finite (view ${this.name}).`);
      }
      // How fine that texel is depends on the player's screen, so a softness too wide for it is narrowed there.
      const wanted = Math.min(softness / texelMetres, Math.floor(size / 8));
      if (wanted <= this.grid.maxRadiusTexels) return layouts;
      radiusTexels = wanted;
    }
  }
}

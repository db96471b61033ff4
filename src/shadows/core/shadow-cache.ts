import type { Box3, Camera, Renderer, Scene } from 'three/webgpu';
import type { Commit, Drawing, Grid, Policy } from './cached-map.ts';
import { type Change, everywhere } from './change.ts';
import { type CommitLog, logName } from './commit-log.ts';
import { correction, type MapPlan } from './map-plan.ts';
import { MapSet, type Storage } from './map-set.ts';
import { Painter } from './painter.ts';
import type { SceneWatch, Watcher } from './scene-watch.ts';
import { ViewPool } from './view-pool.ts';

/** What maps are wanted for. An update outside a render has no `renderId`. */
export interface Request {
  renderer: Renderer;
  scene: Scene;
  camera: Camera;
  renderId?: number;
}

/** What one update did. */
export interface Update<View> {
  view: View;
  /** For each map. */
  commits: Commit[][];
  /** The bounds of the changes that a map felt; null stands for everywhere. */
  felt: Set<Box3 | null>;
}

/**
 * The one cache engine. It finds what changed, keeps a set of maps for each camera, draws what is planned and commits it.
 * A subclass is a layout: it says where the maps lie, in textures and in the world, and which may be drawn now.
 */
export abstract class ShadowCache<OfGrid extends Grid = Grid, Layout = unknown> implements Watcher {
  readonly views = new ViewPool<MapSet<OfGrid, Layout>>();
  abstract readonly rangeMetres: number;
  readonly log: CommitLog | undefined;
  protected painter: Painter | undefined;
  protected watch: SceneWatch | undefined;
  protected abstract readonly policy: Policy;
  protected abstract readonly maxViews: number;

  protected abstract watchOf(scene: Scene): SceneWatch;
  protected abstract storageFor(renderer: Renderer): Storage;
  /** Gives each map the grid and the window that it should have. Draws nothing. */
  protected abstract aim(view: MapSet<OfGrid, Layout>, camera: Camera, watch: SceneWatch): Layout;
  /** A caster is drawn if it is on a layer of every mask. */
  protected abstract layersFor(camera: Camera): number[];

  /** Whose maps serve a camera. */
  protected viewerFor(camera: Camera): Camera | 'all' {
    return camera;
  }

  /** A map with no plan has to wait. */
  protected plan(view: MapSet<OfGrid, Layout>, _drawing: Drawing): (MapPlan | null)[] {
    return view.maps.map(correction);
  }

  /** Called for each map in turn, once those before it are settled. Absent: its overlay holds every mover that covers it. */
  protected moversFor?(view: MapSet<OfGrid, Layout>, index: number): Drawing['wantsMover'];

  viewOf(camera: Camera): MapSet<OfGrid, Layout> | undefined {
    return this.views.get(this.viewerFor(camera));
  }

  notice(places: Change[]): void {
    for (const view of this.views.all) view.receive(places);
  }

  /** Returns nothing if this render has had its update: three runs a hook again after a nested render, such as a mirror's. */
  update({ renderer, scene, camera, renderId }: Request): Update<MapSet<OfGrid, Layout>> | undefined {
    const watch = this.watchOf(scene);
    if (this.painter && this.painter.renderer !== renderer) this.release('renderer');
    if (this.watch !== watch && this.watch?.watchers.delete(this)) this.notice([everywhere('scene')]);
    const painter = Painter.join(renderer, this);
    [this.painter, this.watch] = [painter, watch];
    watch.watchers.add(this);
    if (!painter.isFirstTurn(this, camera, renderId)) return undefined;
    if (painter.isFirstTurn(watch, camera, renderId)) watch.scan(scene, camera);

    const stampLog = () => Object.assign(this.log ?? {}, { frame: renderer.info.frame, contentEpoch: watch.epoch });
    stampLog();
    const view = this.viewFor(renderer, camera);
    view.layout = this.aim(view, camera, watch);
    stampLog();
    const { tracker } = watch;
    const felt = view.applyChanges(this.layersFor(camera), tracker.casters);
    const commits = this.plan(view, { painter, tracker }).map((plan, index) =>
      view.maps[index].settle(plan, { painter, tracker, wantsMover: this.moversFor?.(view, index) }),
    );
    painter.drawer.finish(scene, camera);
    view.committedEpoch = watch.epoch;
    if (commits.flat().length > 0) view.commitSerial++;
    return { view, commits, felt };
  }

  /** Frees all that is on the GPU, and lets go of the scene. The next update starts afresh. */
  release(reason: string): void {
    this.views.clear(reason);
    this.painter?.leave(this);
    this.watch?.watchers.delete(this);
    [this.painter, this.watch] = [undefined, undefined];
  }

  private viewFor(renderer: Renderer, camera: Camera): MapSet<OfGrid, Layout> {
    const [viewer, storage] = [this.viewerFor(camera), this.storageFor(renderer)];
    if (!storage.isPerCamera && this.views.all.some((view) => !view.fits(storage))) this.views.clear('map size');
    if (!this.views.get(viewer)?.fits(storage)) this.views.drop(viewer, 'map size');
    return this.views.use(
      { camera: viewer, nesting: Reflect.get(renderer, '_callDepth') },
      this.maxViews,
      (evicted) => {
        const name = viewer === 'all' ? viewer : logName(viewer);
        return new MapSet(renderer, name, storage, this.policy, this.log, evicted);
      },
    );
  }
}

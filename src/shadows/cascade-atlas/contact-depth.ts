import { type Camera, Matrix4, type PerspectiveCamera, type Vector4 } from 'three/webgpu';
import { CachedMap } from '../core/cached-map.ts';
import { type Change, everywhere } from '../core/change.ts';
import { createDepthTarget, type DepthTarget } from '../core/depth-target.ts';
import { Lens } from '../core/lens.ts';
import { correction } from '../core/map-plan.ts';
import { MapSet } from '../core/map-set.ts';
import type { Painter } from '../core/painter.ts';
import type { SceneWatch, Watcher } from '../core/scene-watch.ts';
import { type Viewer, ViewPool } from '../core/view-pool.ts';
import { POLICY } from './light-maps.ts';

/** A march of fewer pixels than this shows nothing, so casters beyond that depth are not drawn. */
export const LEAST_MARCH_PIXELS = 2;
/** Keeps float32 depth far finer than a pixel, whatever the camera's own near plane. */
const FAR_OVER_NEAR = 1024;
const MAX_VIEWS = 4;

/** What all of a renderer's lights ask of the view's depth. */
export interface ContactNeeds {
  /** The longest march. */
  distanceMetres: number;
  /** A caster counts only if it casts for every light. */
  layersMasks: number[];
}

/** A lens on the camera's own pixels, as deep as a march can be seen; null if that is nowhere. */
export function contactLens(camera: Camera, width: number, height: number, distanceMetres: number): Lens | null {
  const projection = camera.projectionMatrix.clone();
  const p = projection.elements;
  // A pixel's height in metres, at a view depth of 1 if the view is a perspective one.
  const pixelMetres = 2 / (Math.abs(p[5]) * height);
  const seenUpTo = distanceMetres / LEAST_MARCH_PIXELS / pixelMetres;
  let { near, far } = camera as PerspectiveCamera;
  if (p[15] === 0) {
    far = Math.min(far, seenUpTo + distanceMetres);
    near = Math.max(near, far / FAR_OVER_NEAR);
    [p[2], p[6], p[10], p[14]] = [0, 0, far / (near - far), (near * far) / (near - far)];
  } else {
    if (seenUpTo < 1) return null;
    [p[2], p[6], p[10], p[14]] = [0, 0, 1 / (near - far), near / (near - far)];
  }
  if (!(far > near)) return null;
  // A shadow pass draws back faces. In a mirror image, those are the faces that the camera sees.
  projection.premultiply(new Matrix4().makeScale(-1, 1, 1));
  return new Lens(camera.matrixWorldInverse.clone(), projection, width, height);
}

/** The view depth that the contact march reads: at full resolution, and kept while camera and casters are still. */
export class ContactDepth implements Watcher {
  private readonly views = new ViewPool<MapSet<Lens>>((view, reason) => view.dispose(reason));
  private watch: SceneWatch | undefined;

  lensOf(camera: Camera): Lens | undefined {
    return this.views.get(camera)?.maps[0].committed?.grid;
  }

  targetOf(camera: Camera): DepthTarget | undefined {
    return this.views.get(camera)?.targets[0];
  }

  notice(places: Change[]): void {
    for (const view of this.views.all) view.receive(places);
  }

  /** `watch` must have scanned for this render. Returns the draws, if there was a pass. */
  update(
    viewer: Viewer,
    viewport: Vector4,
    needs: ContactNeeds,
    watch: SceneWatch,
    painter: Painter,
  ): number | undefined {
    const { camera } = viewer;
    const { z: width, w: height } = viewport;
    const lens = contactLens(camera, width, height, needs.distanceMetres);
    const fits = (target?: DepthTarget): target is DepthTarget => target?.width === width && target.height === height;
    if (!lens || !fits(this.targetOf(camera))) this.views.drop(camera, 'resized');
    if (!lens) return undefined;
    if (watch !== this.watch) this.follow(watch);

    const view = this.views.use(viewer, MAX_VIEWS, (evicted) => {
      const spare = evicted?.targets[0];
      if (!fits(spare)) evicted?.dispose('evicted');
      const target = fits(spare)
        ? spare
        : createDepthTarget(painter.renderer, 'CascadeAtlas contact depth', width, height);
      return new MapSet([target], [new CachedMap<Lens>({ target, layer: 0 }, POLICY)]);
    });
    const [map] = view.maps;
    const { casters } = watch.tracker;
    if (!map.grid?.worldToClip.equals(lens.worldToClip)) map.regrid(lens, 'view');
    view.applyChanges([camera.layers.mask, ...needs.layersMasks], casters);
    return map.settle(correction(map), { painter, castersIn: () => [...casters.values()] })[0]?.draws;
  }

  release(): void {
    this.views.clear('disposed');
    this.follow(undefined);
  }

  private follow(watch: SceneWatch | undefined): void {
    this.watch?.watchers.delete(this);
    this.watch = watch;
    watch?.watchers.add(this);
    this.notice([everywhere('scene')]);
  }
}

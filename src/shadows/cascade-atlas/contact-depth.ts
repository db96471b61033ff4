import { type Camera, Matrix4, type PerspectiveCamera, type Vector4 } from 'three/webgpu';
import type { Change } from '../core/change.ts';
import { createDepthTarget, type DepthTarget } from '../core/depth-target.ts';
import { Lens } from '../core/lens.ts';
import type { Painter } from '../core/painter.ts';
import { Snapshot } from '../core/snapshot.ts';
import { type Viewer, ViewPool } from '../core/view-pool.ts';
import { CachedMap, type Pose } from './cached-map.ts';
import { SceneWatch, type Watcher } from './scene-watch.ts';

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

/** The casters' depth as one camera sees them. */
class ContactView implements Watcher {
  readonly target: DepthTarget;
  readonly map: CachedMap<Pose>;
  readonly inputs = new Snapshot();
  watch: SceneWatch | undefined;

  constructor(target: DepthTarget) {
    this.target = target;
    this.map = new CachedMap({ target, layer: 0 });
  }

  notice(change: Change): void {
    this.map.notice(change);
  }
}

/** The view depth that the contact march reads: at full resolution, and kept while camera and casters are still. */
export class ContactDepth {
  private readonly views = new ViewPool<ContactView>((view) => {
    view.watch?.leave(view);
    view.target.dispose();
  });

  lensOf(camera: Camera): Lens | undefined {
    return this.views.get(camera)?.map.committed?.lens;
  }

  targetOf(camera: Camera): DepthTarget | undefined {
    return this.views.get(camera)?.target;
  }

  /** `watch` must have scanned for this render. Returns the draws, or null if there was no pass. */
  update(viewer: Viewer, viewport: Vector4, needs: ContactNeeds, watch: SceneWatch, painter: Painter): number | null {
    const { camera } = viewer;
    const { z: width, w: height } = viewport;
    const lens = contactLens(camera, width, height, needs.distanceMetres);
    const fits = (target: DepthTarget): boolean => target.width === width && target.height === height;
    const existing = this.targetOf(camera);
    if (existing && !(lens && fits(existing))) this.views.drop(camera, 'resized');
    if (!lens) return null;

    const view = this.views.use(viewer, MAX_VIEWS, (evicted) => {
      evicted?.watch?.leave(evicted);
      if (evicted && fits(evicted.target)) return new ContactView(evicted.target);
      evicted?.target.dispose();
      return new ContactView(createDepthTarget(painter.renderer, 'CascadeAtlas contact depth', width, height));
    });
    view.watch = SceneWatch.follow(watch.scene, view, view.watch);
    for (const value of [...lens.worldToView.elements, ...lens.projection.elements]) view.inputs.note(value);
    if (view.inputs.changed()) view.map.want({ lens }, 'view');
    view.map.setLayers([camera.layers.mask, ...needs.layersMasks], watch.casters);
    return view.map.pending ? view.map.redraw(painter, watch.casters).draws : null;
  }

  release(): void {
    this.views.clear('disposed');
  }
}

import { type Camera, type LightShadow, Matrix4, type PerspectiveCamera, type Scene, type Vector4 } from 'three/webgpu';
import { casterLayers, type RenderFrame } from '../core/host.ts';
import { Lens } from '../core/lens.ts';
import type { MapSet, Storage } from '../core/map-set.ts';
import type { SceneWatch } from '../core/scene-watch.ts';
import { ShadowCache } from '../core/shadow-cache.ts';
import { sceneWatchOf, WHOLE_PASSES } from './policy.ts';
import type { VisibilitySettings } from './settings.ts';

/** A march of fewer pixels than this shows nothing, so casters beyond that depth are not drawn. */
export const LEAST_MARCH_PIXELS = 2;
/** Keeps float32 depth far finer than a pixel, whatever the camera's own near plane. */
const FAR_OVER_NEAR = 1024;

/** One of a renderer's lights. */
export interface Member {
  light: { shadow: LightShadow };
  settings: VisibilitySettings;
}

/** A lens on the camera's own pixels, as deep as a march can be seen; null if that is nowhere. */
function contactLens(camera: Camera, width: number, height: number, distanceMetres: number): Lens | null {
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
export class ContactDepth extends ShadowCache<Lens, void> {
  readonly rangeMetres = 0;
  /** In the last render. */
  work = { contactPasses: 0, contactDraws: 0 };
  protected readonly policy = WHOLE_PASSES;
  protected readonly maxViews = 4;
  private readonly members: Set<Member>;
  /** That of the update in hand. */
  private lens!: Lens;

  constructor(members: Set<Member>) {
    super();
    this.members = members;
  }

  private get marching(): Member[] {
    return [...this.members].filter(({ settings }) => settings.contactDistance > 0);
  }

  lensOf(camera: Camera): Lens | undefined {
    return this.viewOf(camera)?.maps[0].committed?.grid;
  }

  /** The first light of a render does this for all of them. */
  updateIn(frame: RenderFrame): void {
    const { renderer, camera } = frame;
    const { z: width, w: height }: Vector4 = Reflect.get(renderer, '_currentRenderContext').viewportValue;
    const longest = Math.max(...this.marching.map(({ settings }) => settings.contactDistance));
    // The eyes of an array camera have no one screen to march across.
    const lens = 'isArrayCamera' in camera ? null : contactLens(camera, width, height, longest);
    if (!lens) {
      this.views.drop(camera, 'too far');
      return;
    }
    this.lens = lens;
    const commit = this.update(frame)?.commits[0][0];
    if (commit) this.work = { contactPasses: 1, contactDraws: commit.draws };
  }

  protected watchOf(scene: Scene): SceneWatch {
    return sceneWatchOf(scene);
  }

  /** A caster counts only if it casts for every light. */
  protected layersFor(camera: Camera): number[] {
    return [camera.layers.mask, ...this.marching.map(({ light }) => casterLayers(light.shadow, camera))];
  }

  protected storageFor(): Storage {
    const { x1: width, y1: height } = this.lens.tile;
    return { name: 'CascadeAtlas contact depth', maps: 1, width, height, packing: 'layers', isPerCamera: true };
  }

  protected aim({ maps: [map] }: MapSet<Lens, void>): void {
    if (!map.grid?.worldToClip.equals(this.lens.worldToClip)) map.regrid(this.lens, 'view');
  }
}

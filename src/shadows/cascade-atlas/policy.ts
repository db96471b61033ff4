import type { Object3D, Scene } from 'three/webgpu';
import type { Policy } from '../core/cached-map.ts';
import { CasterTracker } from '../core/caster-tracker.ts';
import { SceneWatch } from '../core/scene-watch.ts';

/** A redraw is one pass, which is what the budget counts. */
export const WHOLE_PASSES: Policy = { maxDirtyRects: 1, hasOverlay: false, fallsThrough: false };

type Flagged = Object3D & { isTransformControlsRoot?: boolean; isViewHelper?: boolean };

/** An editor's helpers are no part of the scene, even when a blanket `castShadow = true` has reached them. */
const isGizmo = (object: Flagged): boolean =>
  object.type.endsWith('Helper') ||
  object.isTransformControlsRoot === true ||
  object.isViewHelper === true ||
  object.userData.gizmo === true;

const watches = new WeakMap<Scene, WeakRef<SceneWatch>>();

/** The one that all of a scene's lights share. It lasts for as long as one of them keeps it. */
export function sceneWatchOf(scene: Scene): SceneWatch {
  const known = watches.get(scene)?.deref();
  if (known) return known;
  const watch = new SceneWatch(new CasterTracker(0, (object) => !isGizmo(object)), false);
  watches.set(scene, new WeakRef(watch));
  return watch;
}

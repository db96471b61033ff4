import type { Camera, NodeFrame, Object3D, Renderer, Scene } from 'three/webgpu';
import { CasterTracker } from '../core/caster-tracker.ts';
import { casterLayers } from '../core/host.ts';
import { Painter } from '../core/painter.ts';
import { SceneWatch } from '../core/scene-watch.ts';
import { type Viewer, viewerOf } from '../core/view-pool.ts';
import { ContactDepth, type ContactNeeds } from './contact-depth.ts';
import { ContactMarch } from './contact-march.ts';
import type { Owner } from './light-maps.ts';
import { PassBudget } from './pass-budget.ts';

/** One `renderer.render()`. */
export interface Render extends Viewer {
  id: number;
  isScanned?: boolean;
  /** The contact depth's work for it, once that has been seen to. */
  contact?: { passes: number; draws: number };
}

type Flagged = Object3D & { isTransformControlsRoot?: boolean; isViewHelper?: boolean };

/** An editor's helpers are no part of the scene, even when a blanket `castShadow = true` has reached them. */
const isGizmo = (object: Flagged): boolean =>
  object.type.endsWith('Helper') ||
  object.isTransformControlsRoot === true ||
  object.isViewHelper === true ||
  object.userData.gizmo === true;

const watches = new WeakMap<Scene, WeakRef<SceneWatch>>();

/** The one that all of a scene's lights share. It lasts for as long as one of them keeps it. */
export function watchOf(scene: Scene): SceneWatch {
  const known = watches.get(scene)?.deref();
  if (known) return known;
  const watch = new SceneWatch(new CasterTracker(0, (object) => !isGizmo(object)), false);
  watches.set(scene, new WeakRef(watch));
  return watch;
}

const byRenderer = new WeakMap<Renderer, SharedResources>();

/** What the lights of one renderer share: the painter, the pass budget and the contact depth. */
export class SharedResources {
  readonly renderer: Renderer;
  readonly painter: Painter;
  readonly contactDepth = new ContactDepth();
  readonly contactMarch: ContactMarch;
  private readonly budget = new PassBudget();
  private readonly members = new Set<Owner>();
  private readonly renders = new Map<Camera, Render>();
  private frameId = -1;

  private constructor(renderer: Renderer) {
    this.renderer = renderer;
    this.painter = new Painter(renderer, 'Shadow Map / cascade atlas');
    this.contactMarch = new ContactMarch(this.contactDepth);
  }

  static join(renderer: Renderer, member: Owner): SharedResources {
    const shared = byRenderer.get(renderer) ?? new SharedResources(renderer);
    byRenderer.set(renderer, shared);
    shared.members.add(member);
    return shared;
  }

  /** The last light to leave frees what is on the GPU. */
  leave(member: Owner): void {
    this.members.delete(member);
    if (this.members.size > 0) return;
    this.renders.clear();
    this.contactDepth.release();
    this.contactMarch.dispose();
    this.painter.dispose();
  }

  /** A frame also ends when a camera comes round again: an offline loop never lets three count frames. */
  renderOf({ frameId, renderId }: NodeFrame, camera: Camera): Render {
    const last = this.renders.get(camera);
    if (last?.id === renderId) return last;
    if (last || frameId !== this.frameId) {
      this.frameId = frameId;
      this.renders.clear();
      this.budget.nextFrame();
    }
    const render = { id: renderId, ...viewerOf(this.renderer, camera) };
    this.renders.set(camera, render);
    return render;
  }

  grant(job: object, passes: number, urgent: boolean): boolean {
    const limit = Math.min(...[...this.members].map(({ settings }) => settings.passBudget));
    return this.budget.grant(job, passes, limit, urgent);
  }

  contactNeeds(camera: Camera): ContactNeeds {
    const marching = [...this.members].filter(({ settings }) => settings.contactDistance > 0);
    return {
      distanceMetres: Math.max(...marching.map(({ settings }) => settings.contactDistance)),
      layersMasks: marching.map(({ light }) => casterLayers(light.shadow, camera)),
    };
  }
}

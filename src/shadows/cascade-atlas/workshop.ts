import type { Camera, NodeFrame, Renderer } from 'three/webgpu';
import { casterLayers } from '../core/host.ts';
import { Painter } from '../core/painter.ts';
import { type Viewer, viewerOf } from '../core/view-pool.ts';
import { ContactDepth, type ContactNeeds } from './contact-depth.ts';
import { ContactMarch } from './contact-march.ts';
import type { Owner } from './light-maps.ts';
import { PassBudget } from './pass-budget.ts';

/** One `renderer.render()`. */
export interface Render extends Viewer {
  id: number;
  /** The contact depth's work for it, once that has been seen to. */
  contact?: { passes: number; draws: number };
}

const workshops = new WeakMap<Renderer, Workshop>();

/** What the lights of one renderer share: the painter, the pass budget and the contact depth. */
export class Workshop {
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

  static join(renderer: Renderer, member: Owner): Workshop {
    const workshop = workshops.get(renderer) ?? new Workshop(renderer);
    workshops.set(renderer, workshop);
    workshop.members.add(member);
    return workshop;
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

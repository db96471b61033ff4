import type { Camera, Renderer } from 'three/webgpu';
import type { RenderFrame } from '../core/host.ts';
import { ContactDepth, type Member } from './contact-depth.ts';
import { ContactMarch } from './contact-march.ts';
import { PassBudget } from './pass-budget.ts';

const byRenderer = new WeakMap<Renderer, SharedResources>();

/** What the lights of one renderer share: the pass budget and the contact depth. */
export class SharedResources {
  readonly renderer: Renderer;
  private readonly members = new Set<Member>();
  readonly contactDepth = new ContactDepth(this.members);
  readonly contactMarch = new ContactMarch(this.contactDepth);
  private readonly budget = new PassBudget();
  /** The id of each camera's render in this frame. */
  private readonly renders = new Map<Camera, number>();
  private frameId = -1;

  private constructor(renderer: Renderer) {
    this.renderer = renderer;
  }

  static join(renderer: Renderer, member: Member): SharedResources {
    const shared = byRenderer.get(renderer) ?? new SharedResources(renderer);
    byRenderer.set(renderer, shared);
    shared.members.add(member);
    return shared;
  }

  /** The last light to leave frees what is on the GPU. */
  leave(member: Member): void {
    this.members.delete(member);
    if (this.members.size > 0) return;
    this.renders.clear();
    this.contactDepth.release('disposed');
    this.contactMarch.dispose();
  }

  /** A frame also ends when a camera comes round again: an offline loop never lets three count frames. */
  enter({ frameId, renderId, camera }: RenderFrame): void {
    if (this.renders.get(camera) === renderId) return;
    if (this.renders.has(camera) || frameId !== this.frameId) {
      this.frameId = frameId;
      this.renders.clear();
      this.budget.nextFrame();
    }
    this.renders.set(camera, renderId);
    this.contactDepth.work = { contactPasses: 0, contactDraws: 0 };
  }

  grant(job: object, passes: number, urgent: boolean): boolean {
    const limit = Math.min(...[...this.members].map(({ settings }) => settings.passBudget));
    return this.budget.grant(job, passes, limit, urgent);
  }
}

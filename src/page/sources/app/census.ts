import type { LoadingManager, WebGPURenderer } from 'three/webgpu';
import { OLDEST_IN_APPS, revisionObstacle } from '../../../model/config/renderers.ts';
import type { Problem } from '../../../model/evidence/case.ts';
import { intercept } from '../../runtime/intercept.ts';
import { PageProblem } from '../../runtime/page-problem.ts';
import type { ProbeHost } from '../../stage/stage.ts';
import { supplyGlobals } from '../../three/old-revisions.ts';
import { bareObjectLike } from '../../three/scene-graph.ts';
import { watchFailedLoads } from './failed-loads.ts';
import type { PendingWork } from './pending-work.ts';
import { separateIdsFromScene } from './random-ids.ts';

const FIRST_REVISION_TO_ANNOUNCE_LOADERS = 184;

interface Announced {
  isScene?: boolean;
  isWebGPURenderer?: boolean;
  manager?: LoadingManager;
}

/** What the page's own copy of three announces through its devtools hook, which minifiers leave intact. */
export class Census {
  revision?: string;
  hasRenderer = false;
  hasNodeRenderer = false;
  hasWebGpuCanvas = false;
  hasGivenCanvasAway = false;
  /** Why a renderer could not be followed. */
  refusal?: Problem;
  /** A URL is here once for each load of it that is under way. */
  readonly loading: string[] = [];
  readonly failedLoads = new Set<string>();
  private readonly seen = new WeakSet<object>();
  private readonly host: ProbeHost;
  private readonly work: PendingWork;
  private hasScene = false;

  constructor(host: ProbeHost, work: PendingWork) {
    this.host = host;
    this.work = work;
    const hook = new EventTarget();
    hook.addEventListener('register', (event) => {
      this.revision ??= String((event as CustomEvent).detail.revision);
    });
    hook.addEventListener('observe', (event) => this.see((event as CustomEvent).detail));
    Reflect.set(globalThis, '__THREE_DEVTOOLS__', hook);
    watchFailedLoads((url) => {
      if (!(Number.parseInt(this.revision ?? '', 10) >= FIRST_REVISION_TO_ANNOUNCE_LOADERS)) this.failedLoads.add(url);
    });
    intercept(
      HTMLCanvasElement.prototype as { getContext(...args: unknown[]): unknown },
      'getContext',
      (original, args) => {
        this.hasWebGpuCanvas ||= args[0] === 'webgpu';
        return original(...args);
      },
    );
    intercept(HTMLCanvasElement.prototype, 'transferControlToOffscreen', (original) => {
      this.hasGivenCanvasAway = true;
      return original();
    });
  }

  private isNew(thing: object): boolean {
    return !this.seen.has(thing) && Boolean(this.seen.add(thing));
  }

  private see(announced: Announced): void {
    if (!this.isNew(announced)) return;
    if (announced.isWebGPURenderer) this.followRenderer(announced as WebGPURenderer);
    if ('renderBufferDirect' in announced) {
      supplyGlobals(announced, this.revision);
      this.revision ??= String(Reflect.get(globalThis, '__THREE__'));
      this.adopt(announced as unknown as WebGPURenderer);
    }
    if (announced.manager && this.isNew(announced.manager)) this.followLoads(announced.manager);
    if (announced.isScene && !this.hasScene && !this.host.live) {
      this.hasScene = true;
      separateIdsFromScene(() => bareObjectLike(announced));
    }
  }

  /** A `WebGPURenderer` is announced by its constructor, and can be followed only once it has a backend. */
  private followRenderer(renderer: WebGPURenderer): void {
    this.hasRenderer = this.hasNodeRenderer = true;
    intercept(renderer, 'init', async (original) => {
      await original().catch((error: Error) => {
        const message = `The renderer did not start: ${error.message}`;
        this.refusal = { kind: 'no-webgpu', message, hint: 'Run `shadowcheck doctor`.' };
        throw error;
      });
      this.adopt(renderer);
      return renderer;
    });
  }

  private adopt(renderer: WebGPURenderer): void {
    this.hasRenderer = true;
    try {
      const tooOld = revisionObstacle(
        'isWebGLRenderer' in renderer ? 'webgl' : 'webgpu',
        this.revision ?? '',
        OLDEST_IN_APPS,
      );
      if (tooOld) throw new PageProblem('scene', `The app uses ${tooOld}`, 'Upgrade three in the app.');
      this.host.adopt(renderer);
    } catch (error) {
      const { kind = 'scene', message, hint } = error as PageProblem;
      this.refusal = { kind, message, hint };
    }
  }

  /** A manager's count covers decoding and parsing too. */
  private followLoads(manager: LoadingManager): void {
    intercept(manager, 'itemStart', (original, [url]) => {
      this.loading.push(url);
      this.work.begin(url);
      original(url);
    });
    intercept(manager, 'itemEnd', (original, [url]) => {
      if (this.loading.includes(url)) this.loading.splice(this.loading.indexOf(url), 1);
      if (!this.loading.includes(url)) this.work.end(url);
      original(url);
    });
    intercept(manager, 'itemError', (original, [url]) => {
      this.failedLoads.add(url);
      original(url);
    });
  }
}

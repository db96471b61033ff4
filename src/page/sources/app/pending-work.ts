import { LONGEST_LOAD_MS } from '../../../model/protocol/app.ts';
import { realNow, realPause } from '../../runtime/clock.ts';
import { intercept } from '../../runtime/intercept.ts';

type Starters = Record<string, (...args: unknown[]) => Promise<unknown>>;

const POLL_MS = 4;
/** Many workers never answer, so one is not waited for as long as a file is. */
const LONGEST_REPLY_MS = 3000;
/** A framework may pass its work on through several tasks before any of it shows. */
const IDLE_TASKS = 4;

/** The browser's calls that end after a real time of their own. */
const slowCalls = (): [owner: object | undefined, names: string[]][] => [
  [globalThis, ['fetch', 'createImageBitmap']],
  [Response.prototype, ['arrayBuffer', 'blob', 'json', 'text']],
  [Blob.prototype, ['arrayBuffer', 'text']],
  [WebAssembly, ['compile', 'compileStreaming', 'instantiate', 'instantiateStreaming']],
  [HTMLImageElement.prototype, ['decode']],
  [BaseAudioContext.prototype, ['decodeAudioData']],
  [globalThis.GPU?.prototype, ['requestAdapter']],
  [globalThis.GPUAdapter?.prototype, ['requestDevice']],
  [globalThis.GPUDevice?.prototype, ['createRenderPipelineAsync', 'createComputePipelineAsync', 'popErrorScope']],
  [globalThis.GPUBuffer?.prototype, ['mapAsync']],
  [globalThis.GPUQueue?.prototype, ['onSubmittedWorkDone']],
];

/** Also lets every promise run that waits for nothing real. */
export const nextTask = (): Promise<unknown> =>
  new Promise((resolve) => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = resolve;
    port2.postMessage(null);
  });

/**
 * What a page has under way. While it loads, its time stands still until all of it has ended, so the number of frames that an
 * app sees before it is ready does not depend on the speed of the network or the machine.
 */
export class PendingWork {
  private readonly deadlinesMs = new Map<unknown, number>();
  private readonly silentWorkers = new WeakSet<Worker>();

  constructor() {
    for (const [owner, names] of slowCalls())
      for (const name of owner ? names : []) this.watch(owner as Starters, name);
    const replied = ({ target }: Event): void => this.end(target);
    intercept(Worker.prototype, 'postMessage', (original, args, worker) => {
      worker.addEventListener('message', replied);
      if (!this.silentWorkers.has(worker)) this.begin(worker, LONGEST_REPLY_MS);
      return original(...args);
    });
  }

  begin(work: unknown, patienceMs = LONGEST_LOAD_MS): void {
    this.deadlinesMs.set(work, realNow() + patienceMs);
  }

  end(work: unknown): void {
    this.deadlinesMs.delete(work);
  }

  /** True if there was anything to wait for. */
  async finish(): Promise<boolean> {
    let hasWaited = false;
    for (let idle = 0; idle < IDLE_TASKS; idle++) {
      await nextTask();
      while (this.isBusy()) {
        hasWaited = true;
        idle = 0;
        await realPause(POLL_MS);
      }
    }
    return hasWaited;
  }

  private isBusy(): boolean {
    for (const [work, deadlineMs] of this.deadlinesMs) {
      if (deadlineMs > realNow()) continue;
      this.end(work);
      if (work instanceof Worker) this.silentWorkers.add(work);
    }
    return this.deadlinesMs.size > 0;
  }

  private watch(owner: Starters, name: string): void {
    intercept(owner, name, (original, args) => {
      const promise = original(...args);
      this.begin(promise);
      return promise.finally(() => this.end(promise));
    });
  }
}

import { LONGEST_LOAD_MS } from '../../../model/protocol/app.ts';
import { LongPolls } from '../../../model/protocol/long-polls.ts';
import { nextTask, realNow, realPause } from '../../runtime/clock.ts';
import { beat } from '../../runtime/heartbeat.ts';
import { intercept } from '../../runtime/intercept.ts';

type Starters = Record<string, (...args: unknown[]) => Promise<unknown>>;

const POLL_MS = 4;
/** Many workers never answer, and a physics engine's is asked again with each answer. Neither is waited for once it has taken so long. */
const LONGEST_REPLY_MS = 3000;
/** A worker that speaks unasked may be reporting its progress, until it has been quiet for this long. */
const QUIET_MS = 1500;
/** A framework may pass its work on through several tasks before any of it shows. */
const IDLE_TASKS = 4;

/** The browser's calls that end after a real time of their own. */
const slowCalls = (): [owner: object | undefined, names: string[]][] => [
  [globalThis, ['createImageBitmap']],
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

function onConstruct<Made extends object>(name: 'Worker' | 'WebSocket', hear: (made: Made) => void): void {
  const construct = (target: new () => Made, args: unknown[], newTarget: new () => Made): Made => {
    const made = Reflect.construct(target, args, newTarget);
    hear(made);
    return made;
  };
  Reflect.set(globalThis, name, new Proxy(Reflect.get(globalThis, name) as never, { construct }));
}

/**
 * What a page has under way. While it loads, its time stands still until all of it has ended, so the number of frames that an
 * app sees before it is ready does not depend on the speed of the network or the machine.
 */
export class PendingWork {
  private readonly deadlinesMs = new Map<unknown, number>();
  private readonly endlessWorkers = new WeakSet<Worker>();
  /** The answers to polls, whose bodies are not waited for either. */
  private readonly news = new WeakSet<object>();
  /** Until when each may be at work: for ever, while it owes a first word or an answer. */
  private readonly workers = new Map<Worker, number>();
  /** While `finish` waits: when each worker was first asked for something. */
  private firstAskedMs?: Map<Worker, number>;

  constructor() {
    for (const [owner, names] of slowCalls())
      for (const name of owner ? names : []) this.watch(owner as Starters, name);
    this.watchFetches();
    this.watchWorkers();
    onConstruct<WebSocket>('WebSocket', (socket) => {
      this.begin(socket, LONGEST_REPLY_MS);
      for (const type of ['message', 'close']) socket.addEventListener(type, () => this.end(socket));
    });
  }

  /** Waits for at most `ms` until no worker seems to be at work, and returns how long that took. */
  async finishWorkers(ms: number): Promise<number> {
    const startMs = realNow();
    let waitedMs = 0;
    for (; waitedMs < ms && Math.max(...this.workers.values()) > realNow(); waitedMs = realNow() - startMs) {
      beat('work');
      await realPause(POLL_MS);
    }
    return waitedMs;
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
    this.firstAskedMs = new Map();
    for (let idle = 0; idle < IDLE_TASKS; idle++) {
      await nextTask();
      while (this.isBusy()) {
        hasWaited = true;
        idle = 0;
        await realPause(POLL_MS);
      }
    }
    this.firstAskedMs = undefined;
    return hasWaited;
  }

  private isBusy(): boolean {
    for (const [work, deadlineMs] of this.deadlinesMs) {
      if (deadlineMs > realNow()) continue;
      this.end(work);
      if (work instanceof Worker) this.endlessWorkers.add(work);
    }
    return this.deadlinesMs.size > 0;
  }

  private watchFetches(): void {
    const polls = new LongPolls();
    intercept(globalThis, 'fetch', (original, [input, init]) => {
      const { url, method } = input instanceof Request ? input : { url: String(input), method: init?.method ?? 'GET' };
      const [promise, startMs] = [original(input, init), realNow()];
      if (polls.includes(url, method))
        return promise.then((response) => {
          this.news.add(response);
          return response;
        });
      this.begin(promise);
      return promise.finally(() => {
        polls.noteAnswer(url, startMs, realNow());
        this.end(promise);
      });
    });
  }

  private watchWorkers(): void {
    const { workers } = this;
    const owedAnswers = new WeakMap<Worker, number>();
    const stop = (worker: Worker): void => {
      workers.delete(worker);
      this.end(worker);
    };
    onConstruct<Worker>('Worker', (worker) => {
      workers.set(worker, Number.POSITIVE_INFINITY);
      worker.addEventListener('error', () => stop(worker));
      worker.addEventListener('message', () => {
        stop(worker);
        const owed = owedAnswers.get(worker);
        if (owed) owedAnswers.set(worker, owed - 1);
        else workers.set(worker, realNow() + QUIET_MS);
      });
    });
    intercept(Worker.prototype, 'postMessage', (original, args, worker) => {
      owedAnswers.set(worker, (owedAnswers.get(worker) ?? 0) + 1);
      workers.set(worker, Number.POSITIVE_INFINITY);
      const askedMs = this.firstAskedMs?.get(worker) ?? realNow();
      this.firstAskedMs?.set(worker, askedMs);
      if (!this.endlessWorkers.has(worker)) this.deadlinesMs.set(worker, askedMs + LONGEST_REPLY_MS);
      return original(...args);
    });
    intercept(Worker.prototype, 'terminate', (original, _, worker) => {
      stop(worker);
      original();
    });
  }

  private watch(owner: Starters, name: string): void {
    intercept(owner, name, (original, args, self) => {
      const promise = original(...args);
      if (this.news.has(self)) return promise;
      this.begin(promise);
      return promise.finally(() => this.end(promise));
    });
  }
}

import { randomUUID } from 'node:crypto';
import { messageOf } from '../model/errors.ts';
import type { Problem } from '../model/evidence/case.ts';
import { RELOADED } from '../model/protocol/app.ts';
import type { PageCalls, Remote } from '../model/protocol/calls.ts';
import {
  type CallOutcome,
  type Heartbeat,
  type ProbeNeeds,
  type ProbeOptions,
  SLICE_LENGTH,
  type StageFacts,
  TIMEOUTS_OF_WORK,
} from '../model/protocol/probe.ts';
import { AnswerFilter, type Redact } from '../store/privacy/redact.ts';
import { wasReplaced } from './app/app-page.ts';
import type { DrivenPage, PageDriver, PageEvents } from './driver.ts';
import { isThrownByProbes, ownBug } from './own-bugs.ts';
import { pack, Unpacker } from './packing.ts';
import type { Parcels } from './parcels.ts';
import { CaptureProblem, type Session } from './step.ts';

/** What a page reports besides the results of calls. */
export interface SessionObserver {
  /** One that does not stop the capture. */
  problem(problem: Problem): void;
  note(text: string): void;
  /** The page is still at work. */
  beat(): void;
  outcome(outcome: CallOutcome): void;
}

/** What three logs, and what to do about it. */
const UNBUILT_MATERIALS: [RegExp, string][] = [
  [/^THREE\.TSL:/, 'Correct the node graph that it names.'],
  [
    /^THREE\.NodeBuilder: Material .* is not compatible/,
    "WebGPURenderer draws it as a plain surface, and any shadow that it was to show is lost. Use a node material. drei's ContactShadows and AccumulativeShadows are written for WebGLRenderer: put a ShadowNodeMaterial floor under a casting light instead.",
  ],
];

/** Chrome logs this whether or not the page handles the answer. */
const CHROME_404 = 'Failed to load resource';

const members = (make: (name: string) => unknown): object => new Proxy({}, { get: (_, name: string) => make(name) });

async function fetchParcel(size: number, ask: (code: string) => Promise<string>): Promise<Buffer> {
  const parcel = Buffer.alloc(size);
  for (let at = 0; at < size; ) at += parcel.write(await ask('__SHADOWCHECK__.nextBytes()'), at, 'base64');
  return parcel;
}

export class PageSession implements Session {
  facts!: StageFacts;
  readonly page = members((check) => members((name) => this.call.bind(this, `${check}.${name}`))) as Remote<PageCalls>;
  private tab?: DrivenPage;
  private parcels?: Parcels;
  private readonly unpacker = new Unpacker();
  private readonly filter: AnswerFilter;
  private lastCall: Promise<unknown> = Promise.resolve();
  private readonly timers = new Set<NodeJS.Timeout>();
  /** When the page was last asked for something, or finished a frame. */
  private steppedAtMs = 0;
  private readonly options: ProbeOptions;
  private readonly driver: PageDriver;
  private readonly observer: SessionObserver;
  /** Rejects when the page can no longer be trusted to answer. */
  private readonly broken: Promise<never>;
  private breakWith!: (problem: Problem) => void;

  constructor(options: ProbeOptions, driver: PageDriver, observer: SessionObserver, redact: Redact) {
    this.filter = new AnswerFilter(redact);
    this.options = options;
    this.driver = driver;
    this.observer = observer;
    this.broken = new Promise((_, reject) => {
      this.breakWith = (problem) => reject(new CaptureProblem(problem));
    });
    this.broken.catch(() => {});
  }

  get views(): string[] {
    return this.facts.views;
  }

  async open(): Promise<void> {
    await this.bounded('Loading the page', async () => {
      this.tab = await this.driver.open(this.options, this.events());
      await this.tab.load();
      const { parcels } = this.driver;
      if (parcels && (await this.tab.evaluate(`__SHADOWCHECK__.mayPostTo('${parcels.url}')`))) this.parcels = parcels;
    });
    this.facts = await this.call<StageFacts>('open');
  }

  /** Readies the page for a further check. False if that needs a fresh one. */
  reopen(needs: ProbeNeeds): Promise<boolean> {
    return this.call<boolean>('reopen', needs).catch(() => false);
  }

  /** A page answers one call at a time. */
  private call<Result>(step: string, ...args: unknown[]): Promise<Result> {
    const result = this.lastCall.then(() => this.callNow<Result>(step, args));
    this.lastCall = result.catch(() => {});
    return result;
  }

  private async callNow<Result>(step: string, args: unknown[]): Promise<Result> {
    const [parcels, name] = [this.parcels?.bytes, randomUUID()];
    const address = this.parcels ? this.parcels.url + name : '';
    const sent = pack(this.filter.toPage(args), Boolean(parcels));
    if (sent.parcel) parcels?.set(name, sent.parcel);
    const expression = `__SHADOWCHECK__.call(${JSON.stringify(step)}, ${JSON.stringify(sent.text)}, '${address}')`;
    const what = step === 'open' ? 'Building the scene' : 'Rendering the scene';
    const ask = (code: string) => this.bounded(what, async () => (await this.tab?.evaluate(code)) as string);
    const slices = [await ask(expression)];
    while (slices.at(-1)?.length === SLICE_LENGTH) slices.push(await ask('__SHADOWCHECK__.nextSlice()'));
    const answer = slices.join('');
    const parcel = parcels?.get(name) ?? (await fetchParcel(Number.parseInt(answer, 10), ask));
    parcels?.delete(name);
    const outcome = this.filter.fromPage(this.unpacker.unpack(answer.slice(answer.indexOf(' ')), parcel));
    this.observer.outcome(outcome);
    if (outcome.problem) throw new CaptureProblem(this.placed(outcome.problem, outcome.stack));
    return outcome.value as Result;
  }

  locate(stack: string): string[] {
    return this.driver.locate(stack);
  }

  async close(): Promise<void> {
    const { tab } = this;
    this.tab = undefined;
    await tab?.close();
  }

  private placed(problem: Problem, stack: string | undefined): Problem {
    if (isThrownByProbes(stack)) return ownBug(problem.message, stack);
    const [place] = stack ? this.locate(stack) : [];
    if (!place) return problem;
    return {
      ...problem,
      message: `${place}: ${problem.message}`,
      hint: problem.hint ?? 'Correct that line of the scene.',
    };
  }

  private renewTimeouts(kind: Heartbeat): void {
    if (kind === 'frame') this.steppedAtMs = performance.now();
    if (performance.now() - this.steppedAtMs > (TIMEOUTS_OF_WORK - 1) * this.options.plan.timeoutSeconds * 1000) return;
    for (const timer of this.timers) timer.refresh();
    this.observer.beat();
  }

  private events(): PageEvents {
    return {
      progressed: (kind) => this.renewTimeouts(kind),
      crashed: () =>
        this.breakWith({ kind: 'crash', message: 'The tab crashed.', hint: 'It may have run out of memory.' }),
      broke: this.breakWith,
      noted: this.observer.note,
      threw: (error) => {
        const problem = this.placed({ kind: 'scene', message: messageOf(error) }, (error as Error | null)?.stack);
        if (this.driver.failsOnUncaught || problem.kind === 'bug') this.breakWith(problem);
        else this.observer.note(`The page threw: ${problem.message}`);
      },
      loggedError: (text) => {
        if (this.driver.absentFiles?.size && !text.startsWith(CHROME_404))
          this.breakWith({ kind: 'scene', message: `It logs: ${text.split('\n')[0]}` });
        // three draws a material that it cannot build as a plain one, which has no shadows to judge.
        const hint = UNBUILT_MATERIALS.find(([pattern]) => pattern.test(text))?.[1];
        if (!hint) return;
        this.observer.problem({ kind: 'validation', message: text.split('\n')[0], hint });
      },
    };
  }

  private async bounded<Result>(what: string, work: () => Promise<Result>): Promise<Result> {
    const { timeoutSeconds } = this.options.plan;
    const message = `${what} made no progress in ${timeoutSeconds} s.`;
    const hint = 'Look for an endless loop or a promise that never settles; for a very heavy scene, raise the timeout.';
    const timer = setTimeout(() => this.breakWith({ kind: 'timeout', message, hint }), timeoutSeconds * 1000);
    this.timers.add(timer);
    this.steppedAtMs = performance.now();
    try {
      return await Promise.race([this.broken, work()]);
    } catch (error) {
      if (error instanceof CaptureProblem) throw error;
      if (wasReplaced(error)) throw new CaptureProblem({ kind: 'unobservable', message: RELOADED });
      throw new CaptureProblem({ kind: 'crash', message: `The browser stopped answering: ${messageOf(error)}` });
    } finally {
      clearTimeout(timer);
      this.timers.delete(timer);
    }
  }
}

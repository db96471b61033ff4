import type { Browser, Page } from 'puppeteer-core';
import { messageOf } from '../model/errors.ts';
import type { Problem } from '../model/evidence/case.ts';
import { RELOADED } from '../model/protocol/app.ts';
import type { PageCalls, Remote } from '../model/protocol/calls.ts';
import {
  ARRAY_TYPES,
  type CallOutcome,
  type PackedArray,
  type ProbeOptions,
  type StageFacts,
} from '../model/protocol/probe.ts';
import { wasReplaced } from './app/app-page.ts';
import { probeScript } from './bundle/probe-bundle.ts';
import type { PageSource } from './site.ts';
import { CaptureProblem, type Session } from './step.ts';

/** What a page reports besides the results of calls. */
export interface SessionObserver {
  /** One that does not stop the capture. */
  problem(problem: Problem): void;
  note(text: string): void;
  outcome(outcome: CallOutcome): void;
}

function pack(_: string, value: unknown): unknown {
  if (!ArrayBuffer.isView(value)) return value;
  return {
    $array: value.constructor.name,
    base64: Buffer.from(value.buffer, value.byteOffset, value.byteLength).toString('base64'),
  };
}

function unpack(_: string, value: PackedArray | null): unknown {
  return value?.$array
    ? new ARRAY_TYPES[value.$array](new Uint8Array(Buffer.from(value.base64, 'base64')).buffer)
    : value;
}

const members = (make: (name: string) => unknown): object => new Proxy({}, { get: (_, name: string) => make(name) });

export class PageSession implements Session {
  facts!: StageFacts;
  readonly page = members((check) => members((name) => this.call.bind(this, `${check}.${name}`))) as Remote<PageCalls>;
  private tab?: Page;
  private closeContext?: () => Promise<void>;
  private readonly options: ProbeOptions;
  private readonly source: PageSource;
  private readonly observer: SessionObserver;
  /** Rejects when the page can no longer be trusted to answer. */
  private readonly broken: Promise<never>;
  private breakWith!: (problem: Problem) => void;

  constructor(options: ProbeOptions, source: PageSource, observer: SessionObserver) {
    this.options = options;
    this.source = source;
    this.observer = observer;
    this.broken = new Promise((_, reject) => {
      this.breakWith = (problem) => reject(new CaptureProblem(problem));
    });
    this.broken.catch(() => {});
  }

  get views(): string[] {
    return this.facts.views;
  }

  async open(browser: Browser): Promise<void> {
    const script = await probeScript(this.options);
    await this.bounded('Loading the page', async (onProgress) => {
      // A context of its own keeps one check's storage and cookies from the next. A phone's Chrome may refuse one.
      const context = await browser.createBrowserContext().catch(() => null);
      if (context) this.closeContext = () => context.close();
      const page = await (context ?? browser).newPage();
      this.closeContext ??= () => page.close();
      this.tab = page;
      this.listenTo(page);
      const { width, height, dpr } = this.options.plan.target;
      await Promise.all([
        page.setViewport({ width, height, deviceScaleFactor: dpr }),
        page.evaluateOnNewDocument(script),
      ]);
      await this.source.load(page, onProgress);
    });
    this.facts = await this.call<StageFacts>('open');
  }

  private async call<Result>(step: string, ...args: unknown[]): Promise<Result> {
    const expression = `__SHADOWCHECK__.call(${JSON.stringify(step)}, ${JSON.stringify(JSON.stringify(args, pack))})`;
    const what = step === 'open' ? 'Building the scene' : 'Rendering the scene';
    const answer = await this.bounded(what, async () => this.tab?.evaluate(expression));
    const outcome: CallOutcome = JSON.parse(answer as string, unpack);
    this.observer.outcome(outcome);
    if (outcome.problem) throw new CaptureProblem(this.placed(outcome.problem, outcome.stack));
    return outcome.value as Result;
  }

  locate(stack: string): string[] {
    return this.source.locate(stack);
  }

  async close(): Promise<void> {
    const close = this.closeContext;
    this.closeContext = undefined;
    this.tab?.removeAllListeners();
    // It fails only if the browser has gone, and the page with it.
    await close?.().catch(() => {});
  }

  private placed(problem: Problem, stack: string | undefined): Problem {
    const [place] = stack ? this.locate(stack) : [];
    if (!place) return problem;
    return {
      ...problem,
      message: `${place}: ${problem.message}`,
      hint: problem.hint ?? 'Correct that line of the scene.',
    };
  }

  private listenTo(page: Page): void {
    const failed = (url: string): void => {
      const problem = this.source.failedRequest(url);
      if (problem) this.breakWith(problem);
    };
    page.on('error', () =>
      this.breakWith({ kind: 'crash', message: 'The tab crashed.', hint: 'It may have run out of memory.' }),
    );
    page.on('dialog', (dialog) => void dialog.dismiss().catch(() => {}));
    page.on('response', (response) => response.status() >= 400 && failed(response.url()));
    page.on('requestfailed', (request) => request.failure()?.errorText !== 'net::ERR_ABORTED' && failed(request.url()));
    page.on('pageerror', (error) => {
      const problem = this.placed({ kind: 'scene', message: messageOf(error) }, (error as Error | null)?.stack);
      if (this.source.failsOnUncaught) this.breakWith(problem);
      else this.observer.note(`The page threw: ${problem.message}`);
    });
    page.on('console', (entry) => {
      // three draws a material that it cannot build as a plain one, which has no shadows to judge.
      if (entry.type() === 'error' && entry.text().startsWith('THREE.TSL:')) {
        this.observer.problem({
          kind: 'validation',
          message: entry.text().split('\n')[0],
          hint: 'Correct the node graph that it names.',
        });
      }
    });
  }

  private async bounded<Result>(what: string, work: (onProgress: () => void) => Promise<Result>): Promise<Result> {
    const { timeoutSeconds } = this.options.plan;
    const message = `${what} made no progress in ${timeoutSeconds} s.`;
    const hint = 'Look for an endless loop or a promise that never settles; for a very heavy scene, raise the timeout.';
    const timer = setTimeout(() => this.breakWith({ kind: 'timeout', message, hint }), timeoutSeconds * 1000);
    try {
      return await Promise.race([this.broken, work(() => timer.refresh())]);
    } catch (error) {
      if (error instanceof CaptureProblem) throw error;
      if (wasReplaced(error)) throw new CaptureProblem({ kind: 'unobservable', message: RELOADED });
      throw new CaptureProblem({ kind: 'crash', message: `The browser stopped answering: ${messageOf(error)}` });
    } finally {
      clearTimeout(timer);
    }
  }
}

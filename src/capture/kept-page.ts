import { once } from 'node:events';
import { mkdirSync, rmSync } from 'node:fs';
import type { CasePlan } from '../model/config/plan.ts';
import type { CaseEvidence } from '../model/evidence/case.ts';
import { DevServer, type SaveListener } from './app/dev-server.ts';
import { guardMemory } from './browser/memory-guard.ts';
import type { BrowserSession } from './browser/session.ts';
import { captureCase } from './capture-case.ts';
import type { DrivenPage, PageDriver } from './driver.ts';
import { freshPages, openSource } from './fresh-pages.ts';
import { interruptible } from './interruptible.ts';
import type { PageSource } from './site.ts';
import type { CaptureContext, Session } from './step.ts';
import { TRUTH_NEEDS, TruthWalk } from './steps/truth.ts';
import { TruthMemory } from './truth-memory.ts';

/** Time for the timers behind which React and other frameworks apply a hot update. */
const UPDATE_SECONDS = 0.1;

/** One frame of a view, or of the `path`. Without a view, it is the first frame of every view. */
export interface Moment {
  view?: string;
  frame: number;
}

export interface KeptPageOptions extends SaveListener {
  browser: BrowserSession;
  maxMemoryBytes: number;
  /** Holds the pictures of the latest look. */
  directory: string;
  /** Draws no map while the app loads, which is most of a load in software. An app that keeps a map is then unfit. */
  isBlind: boolean;
}

/** A page that stays open between saves, with its clock stopped at the moment that is to be looked at. */
export class KeptPage {
  readonly plan: CasePlan;
  /** Unknown until it has opened. */
  areMapsRedrawn?: boolean;
  private readonly options: KeptPageOptions;
  private readonly closed = new AbortController();
  private readonly source: Promise<PageSource>;
  /** Nothing if the scene is broken. Reporting that is left to the whole check. */
  private readonly opened: Promise<{ context: CaptureContext; session: Session } | undefined>;
  private readonly ended: Promise<unknown>;
  private tab?: DrivenPage;
  private server?: DevServer;
  private evidence?: CaseEvidence;
  private frame = 0;
  private isIdle = false;
  private isFit = true;

  constructor(plan: CasePlan, options: KeptPageOptions) {
    this.plan = plan;
    this.options = options;
    this.source = openSource(plan, options.onFile);
    this.source.catch(() => {});
    let open!: (page?: Awaited<KeptPage['opened']>) => void;
    this.opened = new Promise((resolve) => {
      open = resolve;
    });
    const step = async (context: CaptureContext): Promise<void> => {
      const session = await context.open({ ...TRUTH_NEEDS, blind: options.isBlind });
      await session.page.truth.begin(true);
      this.areMapsRedrawn = await session.page.truth.areMapsRedrawn();
      if (options.isBlind && !this.areMapsRedrawn) return;
      open({ context, session });
      if (!this.closed.signal.aborted) await once(this.closed.signal, 'abort');
    };
    const onEvidence = (evidence: CaseEvidence): void => {
      this.evidence = evidence;
    };
    this.ended = captureCase(() => this.connect(), plan, { ...options, checks: ['truth'], step, onEvidence })
      .catch(() => {})
      .then(() => open());
  }

  /** An app's clock cannot run backwards. */
  canReach({ frame }: Moment): boolean {
    return this.isIdle && this.isFit && frame >= this.frame;
  }

  /** Whether the page now runs the saved code. */
  async update(): Promise<boolean> {
    const frame = this.frame + Math.ceil(UPDATE_SECONDS * this.plan.target.refreshHz);
    const isUpdated = await this.run(async ({ page: { truth } }) =>
      this.server?.applyUpdates(async () => {
        await truth.playTo(frame, Number.MAX_SAFE_INTEGER);
        await truth.warmUp(this.frame, 'path');
      }),
    );
    return isUpdated === true;
  }

  /** Brings the page to a moment ahead of the next look. */
  async waitAt(moment: Moment): Promise<void> {
    await this.run((session) => this.playTo(session, moment));
  }

  /** The evidence of `truth` at that moment alone, or nothing if it could not be had. */
  look(moment: Moment): Promise<CaseEvidence | undefined> {
    return this.run(async (session, context) => {
      rmSync(this.options.directory, { recursive: true, force: true });
      mkdirSync(this.options.directory, { recursive: true });
      await this.playTo(session, moment);
      const views = moment.view === undefined ? session.views : [moment.view];
      const samples = await new TruthWalk(context, session, new TruthMemory()).lookAt(views, moment.frame);
      if (samples.length === 0 || !this.evidence) return undefined;
      const plan: CasePlan = { ...this.plan, checks: ['truth'] };
      return { ...this.evidence, plan, incomplete: undefined, parts: { truth: { samples } } };
    });
  }

  /** Ends whatever it is doing, for good. */
  interrupt(): void {
    this.isFit = false;
    this.closed.abort();
  }

  async close(): Promise<void> {
    this.interrupt();
    await this.ended;
    await this.tab?.close();
    await (await this.source.catch(() => null))?.close();
  }

  private async playTo({ page: { truth } }: Session, { frame }: Moment): Promise<void> {
    if (frame <= this.frame) return;
    await truth.warmUp(this.frame, 'path');
    await truth.playTo(frame - 1, Number.MAX_SAFE_INTEGER);
    this.frame = frame;
  }

  private async run<Result>(
    work: (session: Session, context: CaptureContext) => Promise<Result>,
  ): Promise<Result | undefined> {
    this.setIdle(false);
    const guard = await guardMemory(await this.options.browser.browser(), this.options.maxMemoryBytes);
    const page = await this.opened;
    const done =
      page &&
      (await work(page.session, page.context).then(
        (result) => ({ result }),
        () => undefined,
      ));
    guard.end();
    this.isFit &&= done !== undefined;
    this.setIdle(true);
    return done?.result;
  }

  private setIdle(isIdle: boolean): void {
    this.isIdle = isIdle;
    if (this.server) this.server.isPageRunning = !isIdle;
  }

  /** Its page outlives the capture, so that a broken app still hears from its server. */
  private async connect(): Promise<PageDriver> {
    const [{ plan, options }, source] = [this, await this.source];
    const load: PageSource['load'] = (page, ...rest) => {
      if (plan.source.kind !== 'url') return source.load(page, ...rest);
      this.server = new DevServer(page, plan.source, options, this.closed.signal);
      return this.server.follow(() => source.load(page, ...rest));
    };
    const driver = await freshPages(await options.browser.browser(), plan, Promise.resolve({ ...source, load }));
    const open: PageDriver['open'] = async (...args) => {
      this.tab = await driver.open(...args);
      return { ...this.tab, close: async () => {} };
    };
    return interruptible({ ...driver, open }, this.closed.signal);
  }
}

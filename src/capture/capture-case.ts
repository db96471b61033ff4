import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { CasePlan, CheckId } from '../model/config/plan.ts';
import { isDiskFull, messageOf, UnavailableError, UsageError } from '../model/errors.ts';
import type { CaseEvidence, Problem } from '../model/evidence/case.ts';
import type { ProbeNeeds } from '../model/protocol/probe.ts';
import { publicUrl } from '../model/public-url.ts';
import { redactor } from '../store/privacy/redact.ts';
import { accountForAbsent } from './absent-files.ts';
import { CasePage } from './case-page.ts';
import type { PageDriver } from './driver.ts';
import { encodePng } from './encode-png.ts';
import { noteOrigins } from './origins.ts';
import { ownBug } from './own-bugs.ts';
import { usedPageFirst } from './page-sharing.ts';
import { PageSession, type SessionObserver } from './session.ts';
import { type Alone, type CaptureContext, CaptureProblem, type CaptureStep, type Session, type Tour } from './step.ts';
import { captureSteps } from './steps/registry.ts';
import { takeTour, touringFirst } from './steps/tour.ts';

export interface CaptureOptions {
  /** Where the case's pictures and logs go. */
  directory: string;
  /** The share of the plan's checks to capture now, in order. Default: all. */
  checks?: CheckId[];
  /** Runs in place of each check's own. */
  step?: CaptureStep;
  /** Run in place of these checks' own, and may put work off as those do. */
  steps?: Partial<typeof captureSteps>;
  /** A further round of a trace, of which only the times will be kept. */
  isRepeat?: boolean;
  /** Absent where nothing else runs. */
  alone?: Alone;
  /** Says why the browser's pages were killed, if they were. No further check is then begun. */
  killedFor?(): Problem | undefined;
  /** The checks that may go on in the page of the one before, if it is still fit. Default: each has a fresh page. */
  takeUsedPage?: CheckId[];
  /** Hears of the evidence so far, whenever there is more to judge. */
  onEvidence?(evidence: CaseEvidence): void;
  /** Hears of each page whose scene has been built. */
  onOpened?(): void;
  /** Hears of each check as it begins, and then of what it is doing. */
  onProgress?(check: string, doing?: string): void;
}

/** These would meet every further check in the same way, a timeout at the same cost. */
export const ENDS_THE_CASE: Problem['kind'][] = ['scene', 'unsupported', 'no-webgpu', 'timeout', 'crash'];
/** One broken resource makes every later command invalid too. */
const MAX_VALIDATION_ERRORS = 3;

/** Each check meets the same errors, and the first that does is named with them. */
export function isNews(found: Problem, known: Problem[]): boolean {
  const alike = known.filter(({ kind }) => kind === found.kind);
  return alike.length < MAX_VALIDATION_ERRORS && alike.every(({ message }) => message !== found.message);
}

/** Whatever happens in a case is that case's result. Only what no other case could survive goes on up. */
function problemOf(error: unknown): Problem {
  if (error instanceof CaptureProblem) return error.problem;
  if (error instanceof UnavailableError || isDiskFull(error)) throw error;
  if (error instanceof UsageError) return { kind: 'scene', message: error.message };
  return ownBug(messageOf(error), (error as Error | null)?.stack);
}

/** A check is skipped only while no page has had anything for it. */
export const withSkipped = (known: CaseEvidence['skipped'], now: CaseEvidence['skipped']): CaseEvidence['skipped'] =>
  known && now ? Object.fromEntries(Object.entries(known).filter(([check]) => check in now)) : (known ?? now);

/** Every script of a page can read its plan, and so can any site that it redirects to. */
function planForPage(plan: CasePlan): CasePlan {
  if (plan.source.kind !== 'url') return plan;
  const { kind, url, ready, scene, camera } = plan.source;
  return { ...plan, source: { kind, url: publicUrl(url), ready: ready && 'given', scene, camera } };
}

/** The page has shown, as it opened, that the check does not apply. */
class NothingToCheck extends Error {}

class CaseCapture {
  readonly evidence: CaseEvidence;
  private readonly options: CaptureOptions;
  private isSilent = false;
  /** Of the check under way. */
  onProgress: (doing: string) => void = () => {};
  private doing = '';
  private check?: CheckId;
  readonly page: CasePage;
  private toured?: Tour;
  private toursAlone = false;
  /** What is left of the checks that have put some of their work off. */
  private readonly rests = new Map<CheckId, CaptureStep>();

  constructor(plan: CasePlan, options: CaptureOptions) {
    this.options = options;
    this.page = new CasePage(options.takeUsedPage ?? []);
    this.evidence = { plan, environment: null, notes: [], setup: {}, problems: [], parts: {} };
  }

  record(error: unknown, check?: CheckId): Problem {
    const killed = this.options.killedFor?.();
    // What a scene needs merely to be built is wrong input. What it takes later may be a leak, for `lifecycle` to name.
    const met = killed
      ? { ...killed, kind: this.evidence.environment ? ('memory' as const) : killed.kind }
      : problemOf(error);
    // A bug of ours that keeps a page from opening would do so for every check.
    const isOfAll = ENDS_THE_CASE.includes(met.kind) || (met.kind === 'bug' && !this.evidence.environment);
    const problem = isOfAll ? met : { ...met, check };
    this.evidence.problems.push(problem);
    return problem;
  }

  /** The `later` checks follow this one at once. It joins them if it puts some of its work off. */
  async capture(check: CheckId, driver: PageDriver, later: CheckId[] = []): Promise<void> {
    const { plan } = this.evidence;
    const { directory, isRepeat = false, alone = (work) => work(), onOpened, takeUsedPage = [] } = this.options;
    const { step, steps } = this.options;
    if (this.evidence.skipped?.[check]) return;
    this.check = check;
    const rest = this.rests.get(check);
    let putOff: CaptureStep | undefined;
    const save = (file: string, data: Uint8Array | string): Promise<void> => writeFile(join(directory, file), data);
    const { page } = this;
    const open = async (needs: ProbeNeeds = {}): Promise<Session> => {
      const session = await page.take(check, later, needs, (all) => {
        this.progress('loading the page');
        return new PageSession({ ...all, plan: planForPage(plan) }, driver, this.observer(), redactor(plan));
      });
      onOpened?.();
      this.progress('warming up');
      const { environment, notes, numbers } = session.facts;
      this.evidence.environment ??= { ...environment, browser: await driver.browserVersion(), cpu: driver.cpu };
      for (const note of notes) this.note(note);
      Object.assign(this.evidence.setup, numbers);
      if (this.evidence.skipped?.[check]) throw new NothingToCheck();
      return session;
    };
    const findObjects = async (): Promise<void> => {
      if (page.session && !isRepeat) await noteOrigins(this.evidence, this.evidence.parts[check], page.session, driver);
    };
    const context: CaptureContext = {
      plan,
      isRepeat,
      isLive: driver.isLive ?? false,
      savesLoads: takeUsedPage.includes(check),
      open,
      alone,
      tour: () => this.tour(context, check, touringFirst(later)),
      putOff: (left) => {
        if (!rest && !step && page.isWantedAfter(check, later)) putOff = left;
        return putOff !== undefined;
      },
      mayEmitRecords: () => !this.isSilent,
      progress: this.progress.bind(this),
      keep: (part) => {
        this.evidence.parts[check] = part;
        this.markIncomplete(check, true);
        this.options.onEvidence?.(this.evidence);
        void findObjects();
      },
      note: (text) => this.note(text),
      saveImage: (file, image) => save(file, encodePng(image)),
      saveFile: save,
    };
    try {
      this.evidence.parts[check] = await (rest ?? step ?? steps?.[check] ?? captureSteps[check])(context);
      this.markIncomplete(check, putOff !== undefined);
      if (putOff) this.rests.set(check, putOff);
      if (putOff) later.push(check);
      await findObjects();
      this.options.onEvidence?.(this.evidence);
      page.handOn(check, later, 'used');
    } catch (error) {
      if (error instanceof NothingToCheck) return page.handOn(check, later, 'new');
      // Another check may have brought the app to what stopped this one.
      if (!page.isReused || rest || this.options.killedFor?.() || problemOf(error).kind === 'crash') throw error;
      this.markIncomplete(check, false);
      delete this.evidence.parts[check];
      this.toured = undefined;
      await this.page.close();
      return await this.capture(check, driver, later);
    } finally {
      if (!page.isHandedOn && !this.toured?.checks.includes(later[0])) await this.page.close();
    }
  }

  /** What stops a shared tour may concern only one of its checks, so each then goes alone. */
  private async tour(context: CaptureContext, check: CheckId, others: CheckId[]): Promise<Tour> {
    if (this.toured?.checks.includes(check)) return this.toured;
    const checks = this.toursAlone ? [check] : [check, ...others];
    try {
      this.toured = await takeTour(context, checks);
      return this.toured;
    } catch (error) {
      if (
        checks.length === 1 ||
        this.page.isReused ||
        this.options.killedFor?.() ||
        ENDS_THE_CASE.includes(problemOf(error).kind)
      )
        throw error;
      this.toursAlone = true;
      await this.page.close();
      return this.tour(context, check, others);
    }
  }

  private markIncomplete(check: CheckId, isIncomplete: boolean): void {
    const others = this.evidence.incomplete?.filter((each) => each !== check);
    this.evidence.incomplete = isIncomplete ? [...(others ?? []), check] : others;
  }

  private progress(doing: string, done?: number, total?: number): void {
    this.doing = done === undefined || !total ? doing : `${doing} ${Math.min(done + 1, total)} of ${total}`;
    this.onProgress(this.doing);
  }

  private note(text: string): void {
    if (!this.evidence.notes.includes(text)) this.evidence.notes.push(text);
  }

  private observer(): SessionObserver {
    const { problems, plan, skipped: before } = this.evidence;
    const problem = (found: Problem): void => {
      if (isNews(found, problems)) problems.push({ ...found, check: this.check });
    };
    return {
      problem,
      note: (text) => this.note(text),
      beat: () => this.onProgress(this.doing),
      outcome: ({ validationErrors, framesRendered, recordsEmitted, skipped }) => {
        if (skipped) this.evidence.skipped = withSkipped(before, skipped);
        for (const message of validationErrors) problem({ kind: 'validation', message });
        if (framesRendered >= plan.warmupFrames + plan.frames) this.isSilent = recordsEmitted === 0;
      },
    };
  }
}

/** Runs one case's checks, in pages of the driver's. What goes wrong in the scene or the browser becomes evidence too. */
export async function captureCase(
  connect: () => Promise<PageDriver>,
  plan: CasePlan,
  options: CaptureOptions,
): Promise<CaseEvidence> {
  const capture = new CaseCapture(plan, options);
  await mkdir(options.directory, { recursive: true });
  let driver: PageDriver | undefined;
  try {
    driver = await connect();
    const begun = new Set<CheckId>();
    for (let later = [...(options.checks ?? plan.checks)]; later.length > 0; ) {
      const check = later.shift() as CheckId;
      if (!begun.has(check)) options.onProgress?.(check);
      begun.add(check);
      capture.onProgress = (doing) => options.onProgress?.(check, doing);
      const problem = await capture.capture(check, driver, later).catch((error) => capture.record(error, check));
      if (capture.page.isHandedOn)
        later = usedPageFirst(later, options.takeUsedPage ?? [], capture.evidence.environment?.renderer);
      if (options.killedFor?.()) {
        if (!problem) capture.record(null, check);
        break;
      }
      if (!problem || problem.check) continue;
      // A scene that was built but throws while it renders may have met a trap that the rules can name.
      const mayExplain = problem.kind === 'scene' && capture.evidence.environment && plan.checks.includes('rules');
      if (mayExplain && check !== 'rules' && !capture.evidence.parts.rules)
        await capture.capture('rules', driver).catch(() => {});
      break;
    }
  } catch (error) {
    capture.record(error);
  } finally {
    await capture.page.close();
    await driver?.close();
  }
  accountForAbsent(capture.evidence, driver?.absentFiles);
  return capture.evidence;
}

import type { CasePlan, CheckId } from '../model/config/plan.ts';
import type { Problem } from '../model/evidence/case.ts';
import type { Image } from '../model/evidence/image.ts';
import type { PageCalls, Remote } from '../model/protocol/calls.ts';
import type { ProbeNeeds } from '../model/protocol/probe.ts';

/** One page with the case's scene built in it. */
export interface Session {
  readonly views: string[];
  readonly page: Remote<PageCalls>;
  /** Rewrites a stack from this page to name the scene's own files and lines, innermost first. */
  locate(stack: string): string[];
}

/** A page that has been along the path and through the views, and what some checks saw of that. */
export interface Tour {
  session: Session;
  checks: CheckId[];
  resources?: ReturnType<PageCalls['resources']['evidence']>;
  rules?: ReturnType<PageCalls['rules']['evidence']>;
}

/** Runs work that nothing else of the run may disturb. */
export type Alone = <Result>(work: () => Promise<Result>) => Promise<Result>;

export interface CaptureContext {
  plan: CasePlan;
  /** Whether this is a further round, of which only the times are kept. */
  isRepeat: boolean;
  /** Whether `open` gives a user's living page, in which no frame comes twice, and no time may be skipped or map skipped. */
  isLive: boolean;
  /** Whether a load costs more than seeing the very same frames again is worth. */
  savesLoads: boolean;
  /** Otherwise a fresh page, or an app's that an earlier check has left fit. It is closed when the step opens another, and closed or handed on when the step ends. */
  open(needs?: ProbeNeeds): Promise<Session>;
  /** One that this check was on. Its page stays open until the last of them has ended. */
  tour(): Promise<Tour>;
  /**
   * Leaves the rest of this check, which plays on for minutes, until the other checks have had the app's page. `rest` then
   * gives the whole part. False if none of them wants the page, and nothing was put off.
   */
  putOff(rest: CaptureStep): boolean;
  /** False once an earlier page of this case has rendered a whole trace without emitting a single record. */
  mayEmitRecords(): boolean;
  alone: Alone;
  /** Says what the step is doing, such as `progress('frame', 12, 60)`. `done` of `total` are finished. */
  progress(doing: string, done?: number, total?: number): void;
  /** Gives the part as it stands. If the step never ends, this is judged: it can fail the case, but not pass it. */
  keep(part: unknown): void;
  /** Adds a line to the case's notes. */
  note(text: string): void;
  saveImage(file: string, image: Image): Promise<void>;
  saveFile(file: string, data: string | Uint8Array): Promise<void>;
}

/** Gathers one check's part of the evidence. */
export type CaptureStep = (context: CaptureContext) => Promise<unknown>;

/** Ends a step with a reason that belongs in the report. */
export class CaptureProblem extends Error {
  readonly problem: Problem;

  constructor(problem: Problem) {
    super(problem.message);
    this.problem = problem;
  }
}

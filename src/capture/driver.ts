import type { Problem } from '../model/evidence/case.ts';
import type { Heartbeat, ProbeOptions } from '../model/protocol/probe.ts';
import type { Parcels } from './parcels.ts';

/** What a page reports unasked. */
export interface PageEvents {
  /** Renews the timeout. */
  progressed(kind: Heartbeat): void;
  crashed(): void;
  /** The page can no longer show the scene that was meant. */
  broke(problem: Problem): void;
  threw(error: unknown): void;
  loggedError(text: string): void;
  /** Worth telling, but no fault by itself. */
  noted(text: string): void;
}

/** A page with the probes in it, for as long as one check needs it. */
export interface DrivenPage {
  /** Resolves once the page's stage can open. */
  load(): Promise<void>;
  evaluate(expression: string): Promise<unknown>;
  /** Never rejects. */
  close(): Promise<void>;
}

/** Gives one case its pages. It is all that capture knows of the library that drives the browser. */
export interface PageDriver {
  open(options: ProbeOptions, events: PageEvents): Promise<DrivenPage>;
  browserVersion(): Promise<string>;
  /** The architecture that the browser runs on, if it is known. */
  cpu?: string;
  /** Rewrites a stack from a page to name the scene's own files and lines, innermost first. */
  locate(stack: string): string[];
  /** As the first of those, where source maps must be fetched for it. */
  locateSource?(stack: string): Promise<string | undefined>;
  /** Absent where pages cannot reach a server of ours directly. */
  parcels?: Parcels;
  /** Whether every page is the same one, which goes on from where the last check left it. */
  isLive?: boolean;
  /** Whether an exception that nothing catches makes the scene wrong. Otherwise it is only noted. */
  failsOnUncaught: boolean;
  /** What the scene has asked for so far, and does not exist. That is wrong only if the scene cannot do without. */
  absentFiles?: ReadonlySet<string>;
  close(): void | Promise<void>;
}

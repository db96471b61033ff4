import type { Problem } from '../evidence/case.ts';
import type { ProbeOptions } from './probe.ts';

/** Where a loading app stands after a step. */
export interface AppStatus {
  /** No timer is about to fire, and the last few frames drew the same things. */
  isCalm: boolean;
  /** What keeps the app from being checked, as it would be reported if that never changed. */
  obstacle: Problem | null;
  /** Whether a page with nothing to check yet has got on with building it. */
  hasProgressed: boolean;
  /** Whether the obstacle is one that waiting does not remove. */
  isHopeless: boolean;
  /** What three's loaders asked for and did not get. */
  failedLoads: string[];
}

/** A button or a prompt whose words ask a visitor to start. */
export interface StartControl {
  label: string;
  point: [x: number, y: number];
  /** The key that it asks for in place of a click. */
  key?: string;
}

/** How Node takes an app through its loading, at `__SHADOWCHECK__.app`. No time passes in the page but by `step` and `wait`. */
export interface AppLoading {
  /** Resolves when the page has nothing under way that ends by itself. True if it had to wait. */
  finishWork(): Promise<boolean>;
  /** Runs the timers that fall due and one animation frame. */
  step(): Promise<AppStatus>;
  /** Lets the app run for so long, in frames that a slow phone could have. */
  wait(seconds: number): Promise<void>;
  /** What a visitor could do to see more: its controls, and how many windows it scrolls. */
  waysIn(): { controls: StartControl[]; screens: number };
  scrollTo(screens: number): Promise<void>;
  turnWheel(screens: number): Promise<void>;
  /** Call it before the page's scripts run. */
  useRealDate(): void;
  /** Call it after acting on the page: the app gets its time to respond anew. */
  disturb(): void;
}

/** How Node borrows a page that runs in real time and goes on afterwards, at `__SHADOWCHECK__.live`. */
export interface LivePage {
  /** Readies the page for one check. The first call waits for the app to come to rest, and stops its clock. */
  borrow(options: ProbeOptions): Promise<void>;
  /** Takes out what the check has put in, and gives the camera back. */
  endCheck(): Promise<void>;
  /** Draws the app's own picture and lets its clock run again. */
  giveBack(): Promise<void>;
}

/** Work that lasts longer, such as a long poll, is taken to go on in the background. */
export const LONGEST_LOAD_MS = 10_000;

/** The function through which a page asks Node to resize its window. */
export const RESIZE_BINDING = '__SHADOWCHECK_RESIZE__';

export const RELOADED = 'The page was loaded again during the check, as a dev server does when a file changes.';

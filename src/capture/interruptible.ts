import type { Problem } from '../model/evidence/case.ts';
import type { PageDriver } from './driver.ts';
import { CaptureProblem } from './step.ts';

/** Of a kind that ends the case, and leaves the browser running. */
const INTERRUPTED: Problem = { kind: 'unsupported', message: 'The scene was saved during the check.' };

/** A driver whose pages stop answering when the signal aborts, wherever they are. */
export const interruptible = (driver: PageDriver, signal: AbortSignal | undefined): PageDriver => ({
  ...driver,
  async open(options, events) {
    if (signal?.aborted) throw new CaptureProblem(INTERRUPTED);
    const interrupt = (): void => events.broke(INTERRUPTED);
    signal?.addEventListener('abort', interrupt);
    const page = await driver.open(options, events);
    return { ...page, close: () => page.close().finally(() => signal?.removeEventListener('abort', interrupt)) };
  },
});

import { outerCallEnded } from './outer-calls.ts';

let sinceLastDraw: unknown;

export function watchUncaught(): void {
  const see = (cause: unknown): void => {
    // The browser's own complaints, such as its refusal to play sound, stop nothing.
    if (!(cause instanceof DOMException)) sinceLastDraw ??= cause;
  };
  addEventListener('error', ({ error }) => see(error));
  addEventListener('unhandledrejection', ({ reason }) => see(reason));
  outerCallEnded.listen(() => {
    sinceLastDraw = undefined;
  });
}

/** What the page has thrown since it last drew. A loop that died of it looks like an app that draws on demand. */
export const uncaughtSinceDraw = (): unknown => sinceLastDraw;

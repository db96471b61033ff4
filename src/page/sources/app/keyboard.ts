import { intercept } from '../../runtime/intercept.ts';

const ARROW_CODES: Record<string, number> = { ArrowLeft: 37, ArrowUp: 38, ArrowRight: 39, ArrowDown: 40 };

let hasKeyUpListener = false;

/** Call it before the page's scripts run. */
export function watchKeyListeners(): void {
  intercept(EventTarget.prototype, 'addEventListener', (original, args, target = window) => {
    const isWide =
      [window, document, document.body].some((each) => each === target) || target instanceof HTMLCanvasElement;
    hasKeyUpListener ||= args[0] === 'keyup' && isWide;
    original(...args);
  });
}

/** Only an app in which keys are held, as for walking, asks when they come up. */
export const watchesHeldKeys = (): boolean => hasKeyUpListener || Boolean(window.onkeyup ?? document.onkeyup);

/** Presses letters and arrows, by their `code`. Returns what releases them. */
export function holdKeys(target: Element, codes: string[]): () => void {
  const send = (type: string): void => {
    for (const code of codes) {
      const keyCode = ARROW_CODES[code] ?? code.charCodeAt(3);
      const key = code in ARROW_CODES ? code : code[3].toLowerCase();
      target.dispatchEvent(new KeyboardEvent(type, { code, key, keyCode, bubbles: true, composed: true }));
    }
  };
  send('keydown');
  return () => send('keyup');
}

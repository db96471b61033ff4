import type { Problem } from '../model/evidence/case.ts';

/** The name that the probes have in a page's stacks. */
export const PROBES_SCRIPT = 'shadowcheck-probes.js';

/** The probes wrap the browser's functions, so they are on top too where one of those refuses the app's arguments. */
const BY_THE_BROWSER = /^\w+: Failed to (execute|construct|fetch|set|read)/;

/** The innermost frame that is code, and no built-in such as `Array.map`. */
const topFrameOf = (stack = ''): string => /^ +(at .*:\d+:\d+\)?)$/m.exec(stack)?.[1] ?? '';

export const isThrownByProbes = (stack = ''): boolean =>
  topFrameOf(stack).includes(PROBES_SCRIPT) && !BY_THE_BROWSER.test(stack);

export const ownBug = (message: string, stack: string | undefined): Problem => ({
  kind: 'bug',
  message: `This is a bug in shadowcheck, not in your scene: ${message} ${topFrameOf(stack)}`.trim(),
});

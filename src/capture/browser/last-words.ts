import type { Browser } from 'puppeteer-core';
import type { Problem } from '../../model/evidence/case.ts';

const lastWords = new WeakMap<Browser, string>();

/** A process of Chrome's that stops itself logs why. */
export function watchLastWords(browser: Browser): void {
  browser.process()?.stderr?.on('data', (chunk) => {
    const [, words] = /:FATAL:(.*)/.exec(String(chunk)) ?? [];
    if (words) lastWords.set(browser, words.replace('] ', ': '));
  });
}

/** A crash with its cause, where Chrome gave one. */
export function withLastWords(problem: Problem, browser: Browser): Problem {
  const words = lastWords.get(browser);
  if (problem.kind !== 'crash' || !words) return problem;
  if (!/font/i.test(words))
    return { ...problem, message: `Chrome crashed at ${words}`, hint: 'Try another with --browser.' };
  return {
    ...problem,
    message: "Chrome crashed on the page's text, as it does on a machine with no fonts.",
    hint: 'Install one: sudo apt-get install fonts-dejavu-core',
  };
}

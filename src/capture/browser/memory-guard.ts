import { setTimeout } from 'node:timers/promises';
import pidusage from 'pidusage';
import type { Browser, CDPSession } from 'puppeteer-core';
import type { Problem } from '../../model/evidence/case.ts';
import { formatAmount } from '../../model/result/format-amount.ts';

export interface MemoryGuard {
  /** Set once it has come to that. */
  killedFor(): Problem | undefined;
  end(): void;
}

/** The most that a page can fill. A scene far below its limit is thus looked at seldom, which keeps timings quiet. */
const BYTES_PER_MS = 2 ** 32 / 1000;
const SHORTEST_WAIT_MS = 50;

/** Typed arrays, images and a software adapter's textures lie outside the JavaScript heap, so only the system can count them. */
async function sceneProcesses(devtools: CDPSession): Promise<{ pids: number[]; bytes: number }> {
  const { processInfo } = await devtools.send('SystemInfo.getProcessInfo');
  const pids = processInfo.filter(({ type }) => type === 'renderer' || type === 'GPU').map(({ id }) => id);
  const usages = Object.values(await pidusage(pids)).filter(Boolean);
  return { pids: usages.map(({ pid }) => pid), bytes: usages.reduce((sum, { memory }) => sum + memory, 0) };
}

/**
 * Kills the pages and the GPU process of a browser that we started, once they have grown by `limitBytes`.
 */
export async function guardMemory(browser: Browser, limitBytes: number): Promise<MemoryGuard> {
  const ended = new AbortController();
  let problem: Problem | undefined;

  async function watch(devtools: CDPSession, before: number): Promise<void> {
    for (let room = limitBytes; room > 0; ) {
      await setTimeout(Math.max(SHORTEST_WAIT_MS, room / BYTES_PER_MS), null, { signal: ended.signal });
      // A process can end between being listed and being measured.
      const now = await sceneProcesses(devtools).catch(() => null);
      if (!now || ended.signal.aborted) continue;
      room = limitBytes - (now.bytes - before);
      if (room > 0) continue;
      problem = {
        kind: 'scene',
        message: `The scene took more than ${formatAmount(limitBytes, 'bytes')} of memory, which is the limit.`,
        hint: 'Look for a loop that allocates without end. If the scene needs that much, raise --max-memory.',
      };
      // One that has just ended must not save the others.
      await Promise.allSettled(now.pids.map(async (pid) => process.kill(pid, 'SIGKILL')));
    }
  }

  // The processes of a ws:// browser are another machine's.
  const devtools =
    browser.process() &&
    (await browser
      .target()
      .createCDPSession()
      .catch(() => null));
  if (devtools) {
    const before = await sceneProcesses(devtools).then(
      ({ bytes }) => bytes,
      () => 0,
    );
    watch(devtools, before)
      .catch(() => devtools.detach())
      .catch(() => {});
  }
  return { killedFor: () => problem, end: () => ended.abort() };
}

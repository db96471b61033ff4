import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { PageSession } from './session.ts';

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

/** The second at which a page that never answers times out, if it beats so every 50 s for an hour. */
async function timesOutAt(heartbeat) {
  let events = null;
  let second = null;
  const open = async (_, given) => {
    events = given;
    return { load: () => new Promise(() => {}) };
  };
  const startMs = performance.now();
  new PageSession({ plan: { timeoutSeconds: 60 } }, { open }, { beat() {} }).open().catch(({ problem }) => {
    expect(problem.kind).toBe('timeout');
    second = (performance.now() - startMs) / 1000;
  });
  for (let beat = 0; beat < 72; beat++) {
    await vi.advanceTimersByTimeAsync(50_000);
    if (heartbeat) events.progressed(heartbeat);
  }
  return second;
}

test('a page times out when it falls silent, or works for ten timeouts without a frame', async () => {
  expect([await timesOutAt(null), await timesOutAt('work'), await timesOutAt('frame')]).toEqual([60, 560, null]);
});

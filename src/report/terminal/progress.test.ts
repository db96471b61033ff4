import { expect, onTestFinished, test, vi } from 'vitest';
import { progressDisplay } from './progress.ts';

test('a log gets a line every five seconds within a case', () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const lines = [];
  const { update } = progressDisplay({ write: (line) => lines.push(line) });
  for (let frame = 1; frame <= 11; frame++) {
    vi.advanceTimersByTime(1000);
    update({ done: 0, total: 1, case: 'quay', step: 'trace', detail: `frame ${frame} of 11` });
  }
  update({ done: 1, total: 1, case: 'quay', step: null });
  expect(lines).toEqual([
    '[0/1] quay: trace (frame 5 of 11)\n',
    '[0/1] quay: trace (frame 10 of 11)\n',
    '[1/1] captured quay\n',
  ]);
});

test('a terminal shows a fault as soon as it is found, and takes it away before the result', () => {
  const writes = [];
  const { update, clear } = progressDisplay({ write: (text) => writes.push(text), columns: 80 }, true);
  update({ done: 0, total: 1, case: 'quay', step: 'truth', finding: { message: 'The crate floats.' } });
  update({ done: 0, total: 1, case: 'quay', step: 'trace' });
  expect(writes.at(-1)).toContain('Found: The crate floats.\n[0/1] quay: trace');
  clear();
  expect(writes.at(-1)).toBe('\r\x1b[1A\x1b[J');
});

import { expect, test } from 'vitest';
import { worthTimingAgain } from './contention.ts';

const timed = (kind, ms, verdict = 'pass', type = 'hardware') => ({
  topology: kind,
  kind,
  verdict,
  findings: [],
  budgets: [{ metric: 'frame.cpu.p99', verdict }],
  environment: { adapter: { type } },
  numbers: Object.fromEntries(
    Object.entries({ 'frame.cpu.mean': ms, 'frame.gpu.mean': 1, 'frame.draws.mean': ms, 'truth.errorRatio': 0.01 }).map(
      ([metric, value]) => [metric, { label: 'Measured', value }],
    ),
  ),
});

test('a rival is timed again unless it is far dearer than the winner, and its verdict stands', () => {
  const rivals = [timed('single', 10), timed('sun', 29), timed('csm', 31), timed('tile', 50, 'inconclusive')];
  expect(worthTimingAgain(rivals)).toEqual([true, true, false, true]);
});

test('a rival that fails sets no bar, and is not timed again', () => {
  expect(worthTimingAgain([timed('single', 1, 'fail'), timed('csm', 20)])).toEqual([false, true]);
});

test('in software, whose times rank nothing, only a budget on time asks for more', () => {
  const rivals = [timed('single', 10, 'pass', 'software'), timed('csm', 11, 'inconclusive', 'software')];
  expect(worthTimingAgain(rivals)).toEqual([false, true]);
});

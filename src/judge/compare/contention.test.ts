import { expect, test } from 'vitest';
import { worthTimingAgain } from './contention.ts';

const timed = (kind, ms, verdict = 'pass') => ({
  topology: kind,
  kind,
  verdict,
  findings: [],
  environment: { adapter: { type: 'hardware' } },
  numbers: Object.fromEntries(
    Object.entries({ 'frame.cpu.mean': ms, 'frame.gpu.mean': 1, 'truth.errorRatio': 0.01 }).map(([metric, value]) => [
      metric,
      { label: 'Measured', value },
    ]),
  ),
});

test('a rival is timed again unless it is far dearer than the winner, and its verdict stands', () => {
  const rivals = [timed('single', 10), timed('sun', 29), timed('csm', 31), timed('tile', 50, 'inconclusive')];
  expect(worthTimingAgain(rivals)).toEqual([true, true, false, true]);
});

test('a cheap rival that fails sets no bar', () => {
  expect(worthTimingAgain([timed('single', 1, 'fail'), timed('csm', 20)])).toEqual([true, true]);
  expect(worthTimingAgain([timed('single', 1, 'fail'), timed('csm', 20, 'fail')])).toEqual([true, true]);
});

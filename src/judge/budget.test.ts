import { expect, test } from 'vitest';
import { judgeBudget } from './budget.ts';

const judge = (metric, limit, number) =>
  judgeBudget({ label: 'Gated', metric, unit: 'ms', bound: 'max', limit, why: '', builtIn: false }, number);

test.each([
  ['frame.cpu.p95', 16, { value: 4, samples: 58, interval: [3, null] }, 'inconclusive'],
  ['frame.cpu.p95', 16, { value: 4, samples: 59, interval: [3, 5] }, 'pass'],
  ['frame.cpu.p95', 16, { value: 40, samples: 20, interval: [30, null] }, 'fail'],
  ['frame.cpu.p95', 16, { value: 40, samples: 19, interval: [null, null] }, 'inconclusive'],
  ['frame.cpu.p99', 16, { value: 4, samples: 298, interval: [3, null] }, 'inconclusive'],
  ['frame.cpu.spikeShare', 0.01, { value: 0, samples: 99 }, 'inconclusive'],
  ['frame.cpu.spikeShare', 0.05, { value: 0, samples: 20 }, 'pass'],
  ['frame.cpu.spikeShare', 0, { value: 0, samples: 100 }, 'pass'],
  ['frame.cpu.spikeShare', 0.01, { value: 0.1, samples: 30 }, 'fail'],
])('%s at most %d, given %j, is %s', (metric, limit, number, verdict) => {
  expect(judge(metric, limit, number).verdict).toBe(verdict);
});

test('an unbounded number gives its own reason', () => {
  const drifting = { value: 4, samples: 500, interval: [null, null], reason: 'It had not steadied.' };
  expect(judge('frame.cpu.p50', 16, drifting)).toMatchObject({ verdict: 'inconclusive', reason: drifting.reason });
});

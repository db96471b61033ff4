import { expect, test } from 'vitest';
import { NO_GATES } from '../../model/config/gates.ts';
import { auditedCaseSchema } from '../../model/result/audit.ts';
import { derivedQuantity, measuredQuantity } from '../../model/result/quantity.ts';
import { catalogOf } from '../catalog.ts';
import { auditOf } from './audit.ts';

const provenance = { device: 'software', resolution: '640x360', dpr: 1, scene: 'quay', trace: '60 frames' };

function audit(number, more, comparisons) {
  const judged = auditedCaseSchema.parse({
    id: 'quay/csm',
    provenance,
    numbers: { bytes: number },
    budgets: [],
    ...more,
  });
  return auditOf({ numbers: {}, gates: NO_GATES, capturedGates: null, cases: [judged], comparisons }, catalogOf([]));
}

test('numbers that are what their labels say pass', () => {
  const { verdict, entries } = audit(measuredQuantity(8, 'bytes', 'probe'));
  expect([verdict, entries.at(-1).provenance]).toEqual(['pass', provenance]);
  expect(audit(derivedQuantity(8, 'bytes', 'nominal', '4 * texels', { texels: 2 })).verdict).toBe('pass');
});

test("it lists the checks' own thresholds, and the cost that ranked a rival", () => {
  const numbers = { cost: derivedQuantity(9, 'ms', 'the slower', 'max(cpu, gpu)', { cpu: 2, gpu: 3 }) };
  const comparisons = [{ provenance, candidates: [{ case: 'quay/csm', numbers }] }];
  const { entries } = audit(measuredQuantity(8, 'bytes', 'probe'), {}, comparisons);
  expect(entries.find(({ name }) => name === 'truth.maxUnchecked')).toMatchObject({ label: 'Authored', value: 0.25 });
  expect(entries.at(-1)).toMatchObject({ name: 'cost', problem: expect.stringContaining('gives 3, not 9') });
});

const gate = { label: 'Gated', metric: 'bytes', unit: 'bytes', bound: 'max', why: 'fits', builtIn: false };
const passing = (limit, margin) => ({ budgets: [{ ...gate, limit, value: 8, margin, verdict: 'pass' }] });

test.each([
  [measuredQuantity(8, 'bytes', 'probe'), { provenance: { ...provenance, device: '' } }, 'lacks its probe, device'],
  [measuredQuantity(null, 'bytes', 'probe'), {}, 'does not say why'],
  [{ label: 'Authored', value: 8 }, {}, 'no reason'],
  [measuredQuantity(8, 'bytes', 'probe'), passing(10, 5), 'margin is wrong'],
  [measuredQuantity(8, 'bytes', 'probe'), passing(6, -2), 'limit is exceeded'],
  [8, {}, 'no label'],
  [{ value: 8, unit: 'bytes' }, {}, 'no label'],
  [measuredQuantity(8, 'bytes', 'probe'), { provenance: { device: 'software' } }, 'lacks its probe, device'],
  [derivedQuantity(9, 'bytes', 'nominal', '4 * texels', { texels: 2 }), {}, 'gives 8, not 9'],
  [{ ...measuredQuantity(8, 'bytes', 'probe'), label: 'Derived' }, {}, 'no formula'],
])('%j fails', (number, more, problem) => {
  const { verdict, entries } = audit(number, more);
  expect([verdict, entries.flatMap((entry) => entry.problem ?? [])]).toEqual([
    'fail',
    [expect.stringContaining(problem)],
  ]);
});

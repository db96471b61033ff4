import { expect, test } from 'vitest';
import { auditedCaseSchema } from '../../model/audit.ts';
import { NO_GATES } from '../../model/gates.ts';
import { derivedQuantity, measuredQuantity } from '../../model/quantity.ts';
import { catalogOf } from '../judge/catalog.ts';
import { auditOf } from './audit.ts';

const provenance = { device: 'software', resolution: '640x360', dpr: 1, scene: 'quay', trace: '60 frames' };

function audit(number, more) {
  const judged = auditedCaseSchema.parse({
    id: 'quay/csm',
    provenance,
    numbers: { bytes: number },
    budgets: [],
    ...more,
  });
  return auditOf(
    { numbers: {}, gates: NO_GATES, capturedGates: null, cases: [judged], compared: false },
    catalogOf([]),
  );
}

test('numbers that are what their labels say pass', () => {
  expect(audit(measuredQuantity(8, 'bytes', 'probe'))).toMatchObject({ verdict: 'pass', entries: [{ provenance }] });
  expect(audit(derivedQuantity(8, 'bytes', 'nominal', '4 * texels', { texels: 2 })).verdict).toBe('pass');
});

test.each([
  [8, {}, 'no label'],
  [{ value: 8, unit: 'bytes' }, {}, 'no label'],
  [measuredQuantity(8, 'bytes', 'probe'), { provenance: { device: 'software' } }, 'lacks its probe, device'],
  [derivedQuantity(9, 'bytes', 'nominal', '4 * texels', { texels: 2 }), {}, 'gives 8, not 9'],
  [{ ...measuredQuantity(8, 'bytes', 'probe'), label: 'Derived' }, {}, 'no formula'],
])('%j fails', (number, more, problem) => {
  expect(audit(number, more)).toMatchObject({
    verdict: 'fail',
    entries: [{ problem: expect.stringContaining(problem) }],
  });
});

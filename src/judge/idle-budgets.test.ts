import { expect, test } from 'vitest';
import { idleBudgets } from './idle-budgets.ts';

const cases = [
  { scene: 'quay', topology: 'cascades' },
  { scene: 'yard', topology: 'single' },
];
const budget = { label: 'Gated', metric: 'truth.acneRatio', unit: 'ratio', bound: 'max', limit: 0.02 };
const warnings = (more) => idleBudgets([{ ...budget, ...more }], cases).map(({ message }) => message);

test.each([
  [{ topologies: ['csm'] }, 'narrowed away from every case'],
  [{ scenes: ['quay'], topologies: ['single'] }, 'narrowed away from every case'],
  [{ limit: 2 }, 'at most 100%'],
])('%j can never fail', (more, cause) => {
  expect(warnings(more)).toEqual([expect.stringContaining(cause)]);
});

test.each([{}, { topologies: ['cascades'] }, { adapter: 'hardware' }, { metric: 'frame.cpu.drift', limit: 2 }])(
  '%j can',
  (more) => {
    expect(warnings(more)).toEqual([]);
  },
);

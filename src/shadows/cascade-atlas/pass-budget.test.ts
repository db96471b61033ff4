import fc from 'fast-check';
import { expect, test } from 'vitest';
import { PassBudget } from './pass-budget.ts';

test('jobs that always ask in one order stay within the budget, and none waits longer than a round', () => {
  const sizes = fc.array(fc.integer({ min: 1, max: 6 }), { minLength: 1, maxLength: 12 });
  const property = fc.property(sizes, fc.integer({ min: 1, max: 10 }), (passes, limit) => {
    const budget = new PassBudget();
    const jobs = passes.map((cost) => ({ cost, waited: 0 }));
    for (let frame = 0; frame < 60; frame++) {
      budget.nextFrame();
      const granted = jobs.filter((job) => budget.grant(job, job.cost, limit));
      expect(granted.length).toBeGreaterThan(0);
      if (granted.length > 1) expect(granted.reduce((sum, { cost }) => sum + cost, 0)).toBeLessThanOrEqual(limit);
      for (const job of jobs) job.waited = granted.includes(job) ? 0 : job.waited + 1;
      expect(Math.max(...jobs.map(({ waited }) => waited))).toBeLessThan(jobs.length);
    }
  });
  fc.assert(property, { seed: 1 });
});

test('an urgent job goes over the budget, and one that stops asking frees its place', () => {
  const budget = new PassBudget();
  const [first, gone, urgent] = [{}, {}, {}];
  expect([budget.grant(first, 1, 1), budget.grant(gone, 1, 1), budget.grant(urgent, 1, 1, true)]).toEqual([
    true,
    false,
    true,
  ]);
  budget.nextFrame();
  expect(budget.grant(first, 1, 1)).toBe(false);
  budget.nextFrame();
  expect(budget.grant(first, 1, 1)).toBe(true);
});

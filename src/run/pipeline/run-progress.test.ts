import { expect, test } from 'vitest';
import { RunProgress } from './run-progress.ts';

test('progress says what a check is doing, and counts a case once all of it is captured', () => {
  const told = [];
  const progress = new RunProgress(({ done, total, step, detail }) => told.push([`${done}/${total}`, step, detail]));
  const plan = { id: 'yard/csm' };
  progress.begin([{ plan, visits: [{ checks: ['truth'] }, { checks: ['trace'] }] }]);
  const hear = progress.beginVisit(plan);
  hear('truth');
  hear('truth', 'frame 3 of 60');
  progress.endCase(plan, [], true);
  progress.endCase(plan, []);
  expect(told).toEqual([
    ['0/1', 'starting', undefined],
    ['0/1', 'truth', undefined],
    ['0/1', 'truth', 'check 1 of 2, frame 3 of 60'],
    ['1/1', null, undefined],
  ]);
});

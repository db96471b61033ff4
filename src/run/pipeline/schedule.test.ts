import { expect, test } from 'vitest';
import { schedule } from './schedule.ts';

const planned = (id, checks, revision) => ({ plan: { id, scene: 'quay', checks }, revision });
const names = (jobs) => jobs.map(({ planned, checks }) => `${planned.plan.id}:${checks}`);

test('one worker visits each case once', () => {
  const { parallel, alone } = schedule('run', [planned('a', ['truth', 'trace'])], 1);
  expect([names(parallel), names(alone)]).toEqual([[], ['a:truth,trace']]);
});

test('several workers never share the machine with a timed check', () => {
  const { parallel, alone } = schedule('run', [planned('a', ['truth', 'trace', 'cache']), planned('b', ['golden'])], 2);
  expect([names(parallel), names(alone)]).toEqual([['a:truth', 'b:golden'], ['a:trace,cache']]);
});

test('compare times each rival first, second and last', () => {
  const { alone } = schedule(
    'compare',
    ['a', 'b', 'c'].map((id) => planned(id, ['trace'])),
    1,
  );
  expect(alone.map((job) => job.planned.plan.id).join('')).toBe('abcbcacab');
});

test('revisions always have pictures to compare', () => {
  expect(names(schedule('run', [planned('a', ['trace'], '188')], 1).alone)).toEqual(['a:golden,trace']);
});

import { expect, test } from 'vitest';
import { schedule } from './schedule.ts';

const planned = (id, checks, kind = 'gltf') => ({ plan: { id, scene: 'quay', checks, source: { kind } } });
const phases = (command, cases, workers, sharesApps = false) =>
  schedule(command, cases, { workers, sharesApps }).map((jobs) =>
    jobs.map(({ planned, visits }) => `${planned.plan.id}:${visits.join('|')}`).join(' '),
  );

test('one worker visits each case once', () => {
  expect(phases('run', [planned('a', ['truth', 'trace'])], 1)).toEqual(['a:truth,trace']);
});

test('several workers share the checks of a case, and never the machine with a timed one', () => {
  const cases = [planned('a', ['truth', 'trace', 'cache', 'rules']), planned('b', ['golden']), planned('c', ['truth'])];
  expect(phases('run', cases, 2)).toEqual(['a:truth|rules b:golden', 'a:trace,cache', 'c:truth']);
});

test('the checks that watch the same frames are one visit', () => {
  const cases = [planned('a', ['shimmer', 'truth', 'resources', 'lifecycle', 'rules'])];
  expect(phases('run', cases, 8)).toEqual(['a:shimmer|truth|resources,lifecycle,rules']);
});

test('an app has one page open at a time, unless the user asks for workers', () => {
  const apps = ['a', 'b'].map((id) => planned(id, ['truth', 'rules'], 'url'));
  expect(phases('run', apps, 4)).toEqual(['a:truth,rules', 'b:truth,rules']);
  expect(phases('run', apps, 4, true)).toEqual(['a:truth|rules b:truth|rules']);
});

test('compare times each rival first, second and last', () => {
  const rivals = ['a', 'b', 'c'].map((id) => planned(id, ['trace']));
  expect(phases('compare', rivals, 1).join('').replaceAll(':trace', '')).toBe('abcbcacab');
});

test('revisions always have pictures to compare', () => {
  expect(phases('run', [{ ...planned('a', ['trace']), revision: '188' }], 1)).toEqual(['a:golden,trace']);
});

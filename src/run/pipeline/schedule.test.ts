import { expect, test } from 'vitest';
import { checksToCapture, inBatches, visitsFor } from './schedule.ts';

const planned = (id, kind = 'gltf') => ({ plan: { id, checks: ['trace'], source: { kind } } });
const visits = (kind, checks, workers, sharesApps = false) =>
  visitsFor(planned('a', kind), checks, { workers, sharesApps }).map(
    (visit) => `${visit.checks}${visit.isAlone ? ' alone' : ''}`,
  );

test('one worker visits each case once', () => {
  expect(visits('gltf', ['truth', 'trace'], 1)).toEqual(['truth,trace']);
});

test('several workers share the checks of a case, and those that watch the same frames stay together', () => {
  const checks = ['shimmer', 'truth', 'trace', 'cache', 'resources', 'lifecycle', 'rules'];
  expect(visits('gltf', checks, 8)).toEqual(['shimmer', 'truth', 'resources,lifecycle,rules', 'trace,cache']);
});

test('truth gets a browser first, and the trace last', () => {
  const all = visitsFor(planned('a'), ['shimmer', 'truth', 'trace'], { workers: 2, sharesApps: false });
  expect(all.sort((a, b) => a.priority - b.priority).flatMap(({ checks }) => checks)).toEqual([
    'truth',
    'shimmer',
    'trace',
  ]);
});

test('an app has one page open at a time, unless the user asks for workers, and always while it is timed', () => {
  expect(visits('url', ['truth', 'trace', 'rules'], 4)).toEqual(['truth,trace,rules alone']);
  expect(visits('url', ['truth', 'trace', 'rules'], 4, true)).toEqual(['truth', 'rules', 'trace alone']);
});

test('a batch has a case for each worker, or one app', () => {
  const cases = [planned('a'), planned('b'), planned('c'), planned('d', 'url'), planned('e')];
  const batches = inBatches(cases, { workers: 2, sharesApps: false });
  expect(batches.map((batch) => batch.map(({ plan }) => plan.id).join(''))).toEqual(['ab', 'c', 'd', 'e']);
});

test('revisions always have pictures to compare', () => {
  expect(checksToCapture({ ...planned('a'), revision: '188' })).toEqual(['golden', 'trace']);
});

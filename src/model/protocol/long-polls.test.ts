import { expect, test } from 'vitest';
import { LongPolls } from './long-polls.ts';

test('a request is a long poll if the same was held before, or its path twice', () => {
  const polls = new LongPolls();
  const verdicts = () => [
    polls.includes('/news?after=1', 'GET'),
    polls.includes('/news?after=1', 'POST'),
    polls.includes('/news?after=3', 'GET'),
    polls.includes('/level', 'GET'),
  ];
  for (const url of ['/news?after=1', '/level', '/level']) polls.noteAnswer(url, 0, 50);
  expect(verdicts()).toEqual([false, false, false, false]);
  polls.noteAnswer('/news?after=1', 0, 5000);
  expect(verdicts()).toEqual([true, false, false, false]);
  polls.noteAnswer('/news?after=2', 0, 5000);
  expect(verdicts()).toEqual([true, true, true, false]);
});

test('so is one that is made turn after turn, but not many at once or many files in turn', () => {
  const polls = new LongPolls();
  for (let turn = 0; turn < 300; turn++) {
    for (const url of [`/state?at=${turn}`, `/ticks/${turn}`, `/chunks/${turn}.glb`])
      polls.noteAnswer(url, 2 * turn, 2 * turn + 1);
    polls.noteAnswer(`/tile?x=${turn}`, 0, 2 * turn + 1);
  }
  const next = ['/state?at=300', '/ticks/300', '/chunks/300.glb', '/tile?x=300'];
  expect(next.map((url) => polls.includes(url, 'GET'))).toEqual([true, true, false, false]);
});

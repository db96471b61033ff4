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
  for (const url of ['/news?after=1', '/level', '/level']) polls.noteAnswer(url, 50);
  expect(verdicts()).toEqual([false, false, false, false]);
  polls.noteAnswer('/news?after=1', 5000);
  expect(verdicts()).toEqual([true, false, false, false]);
  polls.noteAnswer('/news?after=2', 5000);
  expect(verdicts()).toEqual([true, true, true, false]);
});

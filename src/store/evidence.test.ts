import { expect, test } from 'vitest';
import { project } from '../../test/support/cli.ts';
import { NO_GATES } from '../model/config/gates.ts';
import { findRunFolders } from './evidence.ts';

const run = (hour, fingerprint, count = 2) => ({
  schemaVersion: 1,
  command: 'run',
  shadowcheck: '0.1.0',
  capturedAt: `2026-01-01T0${hour}:00:00.000Z`,
  fingerprint,
  shards: { indices: [1], count },
  cases: [],
  gates: NO_GATES,
  numbers: {},
  config: null,
});
const find = (own, first, second) =>
  findRunFolders(project({ 'run.json': own, '1/run.json': first, '2/run.json': second }));

test.each([
  ['another run', run(1, 'old', 1), run(2, 'new'), run(3, 'new')],
  ['an earlier merge of the same sources', run(1, 'same'), run(2, 'same'), run(3, 'same')],
  ['a merge that one has left', run(1, 'old'), run(1, 'old'), run(3, 'new')],
])('later shards never hide behind %s', (_, ...runs) => {
  expect(() => find(...runs)).toThrow('later shards in its subfolders');
});

test.each([
  ['the shards that it merges', run(1, 'same'), run(1, 'same'), run(2, 'same')],
  ['older shards', run(3, 'new', 1), run(1, 'old'), run(2, 'old')],
  ['whole runs', run(1, 'a', 1), run(2, 'b', 1), run(3, 'c', 1)],
])("a folder's run stands over %s", (_, ...runs) => {
  expect(find(...runs).map(({ manifest }) => manifest.capturedAt)).toEqual([runs[0].capturedAt]);
});

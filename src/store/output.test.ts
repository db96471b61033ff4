import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { project, write } from '../../test/support/cli.ts';
import { publish } from './output.ts';

const output = (texts) => ({
  copies: new Map(),
  texts: new Map(Object.entries(texts).map(([file, text]) => [file, () => text])),
});
const listing = (folder) =>
  readdirSync(folder, { recursive: true })
    .map((file) => file.replaceAll('\\', '/'))
    .sort();

test("a run removes the last run's files and no others", async () => {
  const out = project({ 'notes.txt': 'mine' });
  await publish(out, output({ 'a/old.png': '', 'b/old.png': '', 'report.json': '1' }), 'replace');
  write(out, 'a/mine.png', 'mine');
  await publish(out, output({ 'report.json': '2' }), 'replace');
  expect(listing(out)).toEqual(['a', 'a/mine.png', 'notes.txt', 'report.json', 'shadowcheck-files.json']);
});

test("a file of the user's is never replaced", async () => {
  const out = project({ 'index.html': 'my app' });
  await expect(publish(out, output({ 'index.html': 'report' }), 'replace')).rejects.toThrow(
    'was not written by shadowcheck',
  );
  expect(readFileSync(join(out, 'index.html'), 'utf8')).toBe('my app');
});

test('a ledger cannot point outside its folder', async () => {
  const folder = project({
    'mine.txt': '',
    'out/shadowcheck-files.json': { schemaVersion: 1, files: ['../mine.txt'] },
  });
  await expect(async () => publish(join(folder, 'out'), output({}), 'replace')).rejects.toThrow('is corrupt');
  expect(listing(folder)).toContain('mine.txt');
});

test('of two runs at once, one is left whole', async () => {
  const out = project();
  await Promise.all(
    ['a', 'b'].map((run) => publish(out, output({ [`${run}.png`]: '', 'report.json': run }), 'replace')),
  );
  expect(listing(out)).toEqual([
    `${readFileSync(join(out, 'report.json'), 'utf8')}.png`,
    'report.json',
    'shadowcheck-files.json',
  ]);
});

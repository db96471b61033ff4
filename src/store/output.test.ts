import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { project, write } from '../../test/support/cli.ts';
import { contentsOf } from '../../test/support/tiny-project.ts';
import { LEDGER_FILE as LEDGER } from './ledger.ts';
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

test("a file that the user has put in a report's place is neither replaced nor removed", async () => {
  const out = project();
  await publish(out, output({ 'index.html': 'report', 'report.json': '1' }), 'replace');
  write(out, 'index.html', 'my app');
  write(out, 'report.json', '{ "coverage": 1 }');
  for (const file of ['index.html', 'report.json'])
    await expect(publish(out, output({ [file]: 'report' }), 'replace')).rejects.toThrow('will not be replaced');
  await publish(out, output({}), 'replace');
  expect(contentsOf(out)).toMatchObject({ 'index.html': 'my app', 'report.json': '{ "coverage": 1 }' });
});

test('a ledger of names alone covers only files that read like ours', async () => {
  const ledger = { schemaVersion: 1, files: ['index.html', 'summary.md'] };
  const out = project({ [LEDGER]: ledger, 'index.html': 'my app', 'summary.md': '## ✅ shadowcheck: 1 case passed' });
  await expect(publish(out, output({ 'index.html': 'report' }), 'replace')).rejects.toThrow('will not be replaced');
  await publish(out, output({ 'summary.md': 'new' }), 'replace');
  expect(contentsOf(out)).toMatchObject({ 'index.html': 'my app', 'summary.md': 'new' });
});

test('a picture that the user has drawn on is kept beside the new one', async () => {
  const [out, source] = [project(), join(project({ a: 'captured' }), 'a')];
  const run = () => publish(out, { ...output({}), copies: new Map([['evidence/a.png', source]]) }, 'replace');
  await run();
  write(out, 'evidence/a.png', 'drawn on');
  await run();
  await run();
  expect(Object.values(contentsOf(join(out, 'evidence')))).toEqual(['captured', 'drawn on']);
});

test('a write that fails leaves the last report whole, and the next one succeeds', async () => {
  const out = project();
  await publish(out, output({ 'a/old.png': 'old', 'index.html': 'old' }), 'replace');
  const failing = output({ 'b/new.png': 'new' });
  failing.texts.set('index.html', () => Promise.reject(new Error('no space')));
  await expect(publish(out, failing, 'replace')).rejects.toThrow('no space');
  expect(listing(out)).toEqual(['a', 'a/old.png', 'index.html', LEDGER]);
  expect(contentsOf(out)['index.html']).toBe('old');
  await publish(out, output({ 'b/new.png': 'new' }), 'replace');
  expect(listing(out)).toEqual(['b', 'b/new.png', LEDGER]);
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

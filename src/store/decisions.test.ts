import { join } from 'node:path';
import { expect, test } from 'vitest';
import { project, write } from '../../test/support/cli.ts';
import { contentsOf, editJson, read } from '../../test/support/tiny-project.ts';
import { writeDecision } from './decisions.ts';

const owner = { config: { id: 'a', file: 'shadowcheck.config.ts' }, source: 'quay.js' };
const decide = (root, recommended) =>
  writeDecision(
    root,
    { scene: 'quay', provenance: null, candidates: [], costMetric: '', recommended, reason: '', config: null },
    owner,
    (comparison) => `# Quay: ${comparison.recommended}\n\nIt is cheapest.\n`,
  );

test.each(['\n', '\r\n'])('a new decision replaces only our own text, with line ends %j', async (end) => {
  const root = project();
  const around = (text) => `Agreed on Monday.\n\n${text}\nWe ship to phones.\n`.replaceAll('\n', end);
  write(root, 'decisions/quay.md', around(read(await decide(root, 'csm'))));
  expect(read(await decide(root, 'clipmap'))).toBe(around('# Quay: clipmap\n\nIt is cheapest.\n'));
});

test('text that was edited within, or is all of the user, stays below the new decision', async () => {
  const root = project({ 'decisions/quay.md': 'My own notes.\n' });
  write(root, 'decisions/quay.md', read(await decide(root, 'csm')).replace('cheapest', 'cheapest on phones'));
  await decide(root, 'clipmap');
  expect(read(await decide(root, 'sun'))).toMatch(/^# Quay: sun\n(?!.*clipmap).*cheapest on phones.*My own notes/s);
});

test('a key that the user added to a record stays, and a file that is no record is set aside', async () => {
  const root = project({ 'decisions/quay.json': '{ "mine": 1 }' });
  await decide(root, 'csm');
  editJson(join(root, 'decisions/quay.json'), (record) => Object.assign(record, { ticket: 'GFX-12' }));
  await decide(root, 'sun');
  expect(JSON.parse(read(root, 'decisions/quay.json'))).toMatchObject({ recommended: 'sun', ticket: 'GFX-12' });
  expect(Object.values(contentsOf(root))).toContain('{ "mine": 1 }');
});

test.each([
  ['', 2],
  ['// Ask before changing this.\n', 3],
])('a record in a merge conflict, with %j added, leaves %i files', async (added, count) => {
  const root = project();
  await decide(root, 'csm');
  write(root, 'decisions/quay.json', `<<<<<<< HEAD\n${added}${read(root, 'decisions/quay.json')}=======\n`);
  await decide(root, 'sun');
  expect(Object.keys(contentsOf(root))).toHaveLength(count);
});

import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { project, write } from '../../test/support/cli.ts';
import { currentVersion, editAtomically } from './swap.ts';

const set = (folder, text) => ({ [`${folder}/a`]: text, [`${folder}/b`]: text });
const read = (root) =>
  ['a', 'b'].map((file) => readFileSync(join(currentVersion(join(root, 'software')), file), 'utf8'));

test('an edit that fails half-way changes nothing', async () => {
  const root = project(set('software', 'old'));
  const edit = async (copy) => {
    write(copy, 'a', 'new');
    throw new Error('no space');
  };
  await expect(editAtomically(join(root, 'software'), edit)).rejects.toThrow('no space');
  expect([read(root), readdirSync(root)]).toEqual([['old', 'old'], ['software']]);
});

test.each([
  ['while it wrote the copy', { ...set('software', 'old'), '.software.next/a': 'new' }, 'old'],
  ['between its renames', { ...set('.software.previous', 'old'), ...set('.software.next', 'new') }, 'old'],
  ['while it removed the old set', { ...set('software', 'new'), '.software.previous/b': 'old' }, 'new'],
])('an edit that was killed %s left one whole set, and the next tidies up', async (_, files, text) => {
  const root = project(files);
  expect(read(root)).toEqual([text, text]);
  await editAtomically(join(root, 'software'), async (copy) => write(copy, 'a', 'later'));
  expect([read(root), readdirSync(root)]).toEqual([['later', text], ['software']]);
});

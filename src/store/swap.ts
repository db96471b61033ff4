import { existsSync, lstatSync, readlinkSync, realpathSync, statSync } from 'node:fs';
import { cp, mkdir, rm } from 'node:fs/promises';
import { basename, dirname, join, resolve } from 'node:path';
import { withLock } from './lock.ts';
import { renameSync } from './rename.ts';

const sibling = (folder: string, role: string): string => join(dirname(folder), `.${basename(folder)}.${role}`);
const remove = (folder: string): Promise<void> => rm(folder, { recursive: true, force: true });

/** Where a link leads, even if nothing is there at the moment. Swapping the link itself would leave its target behind. */
function targetOf(path: string): string {
  // Throws for links that form a loop.
  statSync(path, { throwIfNoEntry: false });
  const isLink = lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink();
  return isLink ? targetOf(resolve(realpathSync(dirname(path)), readlinkSync(path))) : path;
}

/** Where to read a folder that `editAtomically` maintains: between its two renames, only the old set has a name. */
export function currentVersion(folder: string): string {
  const previous = sibling(targetOf(folder), 'previous');
  return !existsSync(folder) && existsSync(previous) ? previous : folder;
}

/** Lets `edit` change a copy of a folder, then swaps it in. Killed at any point, it leaves the old set or the new. */
export function editAtomically<Result>(path: string, edit: (copy: string) => Promise<Result>): Promise<Result> {
  const folder = targetOf(path);
  const [next, previous] = [sibling(folder, 'next'), sibling(folder, 'previous')];
  return withLock(dirname(folder), async () => {
    if (currentVersion(folder) === previous) renameSync(previous, folder);
    await Promise.all([remove(next), remove(previous)]);
    try {
      await (existsSync(folder) ? cp(folder, next, { recursive: true, verbatimSymlinks: true }) : mkdir(next));
      const result = await edit(next);
      if (existsSync(folder)) renameSync(folder, previous);
      renameSync(next, folder);
      await remove(previous);
      return result;
    } finally {
      await remove(next);
    }
  });
}

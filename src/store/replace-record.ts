import { existsSync, readFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { renameSync } from './rename.ts';
import { replaceFile } from './replace-file.ts';
import { storedJson } from './stored-json.ts';

/** Keeps a file that is in our way, under a name beside its own. */
export const setAside = (path: string): void =>
  renameSync(path, join(dirname(path), `changed-${Date.now()}-${basename(path)}`));

function recordIn(text: string): object | undefined {
  try {
    const record = JSON.parse(text);
    return record.schemaVersion && record;
  } catch {
    return undefined;
  }
}

/** Whether a record that was cut short, or has a merge conflict, holds only conflict markers and lines of ours. */
function isOnlyDamaged(text: string, ownKeys: string[]): boolean {
  const ownLine = new RegExp(`^([<=>|]{7}.*|[\\s{}[\\],]*| {4,}".*| {2}"(schemaVersion|${ownKeys.join('|')})".*)$`);
  return text.includes('"schemaVersion"') && text.split(/\r?\n/).every((line) => ownLine.test(line));
}

/**
 * Writes a record that users commit, and so may have added to. Keys other than `ownKeys` stay. A file that does not
 * parse is set aside if any of it may be theirs.
 */
export async function replaceRecord(
  path: string,
  data: object,
  ownKeys: string[],
  format: (data: object) => string = storedJson,
): Promise<void> {
  const text = existsSync(path) ? new TextDecoder().decode(readFileSync(path)) : '';
  const earlier = recordIn(text);
  if (text.trim() && !earlier && !isOnlyDamaged(text, ownKeys)) setAside(path);
  const added = Object.entries(earlier ?? {}).filter(([key]) => key !== 'schemaVersion' && !ownKeys.includes(key));
  await replaceFile(path, format({ ...data, ...Object.fromEntries(added) }));
}

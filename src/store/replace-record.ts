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

/**
 * Writes a record that users commit, and so may have added to. Keys other than `ownKeys` stay. A file that is no record,
 * or has comments or a merge conflict in it, is set aside.
 */
export async function replaceRecord(
  path: string,
  data: object,
  ownKeys: string[],
  format: (data: object) => string = storedJson,
): Promise<void> {
  const text = existsSync(path) ? new TextDecoder().decode(readFileSync(path)) : '';
  const earlier = recordIn(text);
  if (text.trim() && !earlier) setAside(path);
  const added = Object.entries(earlier ?? {}).filter(([key]) => key !== 'schemaVersion' && !ownKeys.includes(key));
  await replaceFile(path, format({ ...data, ...Object.fromEntries(added) }));
}

import { existsSync, realpathSync } from 'node:fs';
import { z } from 'zod';
import { UsageError } from '../model/errors.ts';
import { fingerprint } from '../model/fingerprint.ts';
import type { Change } from '../model/result/change.ts';
import { changeSchema } from '../model/result/schemas.ts';
import { readText, shownPath } from './input-file.ts';
import { replaceFile } from './replace-file.ts';

/** The module's last line. It travels with the file, so the next tune adds to it on any machine. */
const RECORD = /^\/\/ For the next tune: (.*)$/m;
const recordSchema = z.object({ code: z.string(), source: z.string(), changes: z.array(changeSchema) });

/** What a module of `tune` holds. `source` tells its scene from others. */
export interface ModuleRecord {
  source: string;
  changes: Change[];
}

/** The same after a formatter or a checkout with other line ends. */
const codeDigest = (code: string): string => fingerprint(code.replace(/[\s'"`;,()\\]/g, ''));

const WITHOUT_SETTINGS = /^\s*(\/\/ Written by shadowcheck tune\.[^\n]*\n[^\n]*\{\s*\}\s*)?$/;

function recordIn(text: string): ModuleRecord | undefined {
  try {
    const { code, ...record } = recordSchema.parse(JSON.parse(RECORD.exec(text)?.[1] ?? ''));
    return code === codeDigest(text.replace(RECORD, '')) ? record : undefined;
  } catch {
    return undefined;
  }
}

/** Null where there is nothing to lose. A file that is not as `tune` left it is refused. */
export function readModule(path: string): ModuleRecord | null {
  const text = existsSync(path) ? readText(path) : '';
  if (WITHOUT_SETTINGS.test(text)) return null;
  const record = recordIn(text);
  if (record) return record;
  throw new UsageError(
    `${shownPath(path)} was not written by this version of tune, or has changed since, so it will not be replaced. Keep it, and name a new file with --write.`,
  );
}

export function writeModule(path: string, code: string, record: ModuleRecord): Promise<void> {
  // JavaScript ends a comment at two characters that JSON leaves as they are.
  const line = JSON.stringify({ code: codeDigest(code), ...record }).replace(
    /[\u2028\u2029]/g,
    (end) => `\\u${end.charCodeAt(0).toString(16)}`,
  );
  return replaceFile(existsSync(path) ? realpathSync(path) : path, `${code}\n// For the next tune: ${line}\n`);
}

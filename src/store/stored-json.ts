import { z } from 'zod';
import { messageOf, UsageError } from '../model/errors.ts';
import { readText, shownPath } from './input-file.ts';

/** The version of every stored format. `report.json` calls it `schemaVersion`, as the others do. */
const SCHEMA_VERSION = 1;

/** A file from a later shadowcheck. Unlike a damaged one, it must never be replaced. */
export class NewerFormatError extends UsageError {}

export const storedJson = (data: object, indent = 2): string =>
  `${JSON.stringify({ schemaVersion: SCHEMA_VERSION, ...data }, null, indent)}\n`;

/** Reads a file that we wrote. `remedy` is the sentence that follows the news that it is damaged. */
export function readStored<Data>(path: string, schema: z.ZodType<Data>, remedy: string): Data {
  const damaged = (cause: string): UsageError => new UsageError(`${shownPath(path)} is corrupt (${cause}). ${remedy}`);
  const text = readText(path);
  let data: { schemaVersion?: unknown } | null;
  try {
    data = JSON.parse(text);
  } catch (error) {
    throw damaged(messageOf(error));
  }
  const version = data?.schemaVersion;
  if (typeof version === 'number' && version > SCHEMA_VERSION) {
    throw new NewerFormatError(
      `${shownPath(path)} has schema version ${version}, from a newer shadowcheck; this one reads version ${SCHEMA_VERSION}. Upgrade shadowcheck.`,
    );
  }
  if (version !== SCHEMA_VERSION) throw damaged('it has no schemaVersion');
  const parsed = schema.safeParse(data);
  if (parsed.success) return parsed.data;
  const [{ path: place, message }] = parsed.error.issues;
  throw damaged(`${z.core.toDotPath(place)}: ${message}`);
}

/** Writing a record anew is how a damaged one is repaired, so to a writer it counts as absent. */
export function unlessDamaged<Data>(read: () => Data): Data | undefined {
  try {
    return read();
  } catch (error) {
    if (error instanceof NewerFormatError || !(error instanceof UsageError)) throw error;
    return undefined;
  }
}

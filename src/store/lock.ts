import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import lockfile from 'proper-lockfile';
import { UnavailableError } from '../model/errors.ts';
import { shownPath } from './input-file.ts';

/** A holder that has not touched its lock for this long was killed. */
const STALE_MS = 10_000;
const RETRIES = { retries: 600, factor: 1, minTimeout: 200 };

/** Runs `work` while no other shadowcheck writes to `directory`. It must yield often enough to keep the lock fresh. */
export async function withLock<Result>(directory: string, work: () => Promise<Result>): Promise<Result> {
  mkdirSync(directory, { recursive: true });
  const lockfilePath = join(directory, '.shadowcheck.lock');
  const release = await lockfile.lock(directory, { lockfilePath, stale: STALE_MS, retries: RETRIES }).catch((error) => {
    if (error.code !== 'ELOCKED') throw error;
    throw new UnavailableError(
      `Another shadowcheck is still writing to ${shownPath(directory)}. Try again when it ends.`,
    );
  });
  try {
    return await work();
  } finally {
    await release();
  }
}

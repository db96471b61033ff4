import fs from 'stubborn-fs';

/** On Windows a rename fails for as long as a virus scanner or an indexer has a file open. Elsewhere a refusal is final. */
const PATIENCE_MS = process.platform === 'win32' ? 10_000 : 0;

export const renameSync = (from: string, to: string): void => fs.retry.renameSync({ timeout: PATIENCE_MS })(from, to);

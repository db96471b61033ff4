import { ExpectedError, isDiskFull, messageOf } from '../model/errors.ts';
import { withPublicUrls } from '../model/public-url.ts';
import { terminalLines } from '../report/terminal/text.ts';

const WRONG_PLACE = ['EACCES', 'EPERM', 'EROFS', 'ENOTDIR', 'EISDIR', 'EEXIST', 'ENAMETOOLONG'];

function explain(error: unknown): [message: string, exitCode: number] {
  if (error instanceof ExpectedError) return [error.message, error.exitCode];
  const { code = '', stack } = (error ?? {}) as NodeJS.ErrnoException;
  if (isDiskFull(error)) return [`The disk is full (${messageOf(error)}). Free some space and run again.`, 3];
  if (WRONG_PLACE.includes(code))
    return [`A file or folder cannot be used (${messageOf(error)}). Check --out and --baselines.`, 2];
  // A fault of ours says nothing about the shadows, so it must not look like a violated gate.
  return [`shadowcheck failed unexpectedly. Please report this:\n${stack ?? messageOf(error)}`, 3];
}

/** Prints why a command could not finish, and returns the exit code. */
export function reportFailure(error: unknown): number {
  const [message, exitCode] = explain(error);
  console.error(terminalLines(`error: ${withPublicUrls(message)}`));
  return exitCode;
}

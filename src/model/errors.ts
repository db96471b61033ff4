/** A failure that we foresaw. It is printed as written, with no stack, and decides the exit code. */
export abstract class ExpectedError extends Error {
  abstract readonly exitCode: 2 | 3;
}

/** The flags, the config or an input file is wrong. */
export class UsageError extends ExpectedError {
  readonly exitCode = 2;
}

/** Nothing can be concluded here: there is no browser, no room on the disk, or no evidence. */
export class UnavailableError extends ExpectedError {
  readonly exitCode = 3;
}

export const isDiskFull = (error: unknown): boolean =>
  ['ENOSPC', 'EDQUOT', 'EFBIG'].includes((error as { code?: string } | null)?.code ?? '');

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

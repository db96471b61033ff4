import { constants } from 'node:os';
import { CommanderError } from 'commander';
import { runProgram } from './program.ts';

/** How long browsers and servers get to close after a signal. */
const SHUTDOWN_MS = 8000;

const interruption = new AbortController();
let interruptedCode: number | undefined;

function interrupt(signal: NodeJS.Signals): void {
  // One Ctrl-C arrives twice under npx, which sends it on.
  if (interruptedCode) return;
  interruptedCode = 128 + constants.signals[signal];
  interruption.abort();
  setTimeout(() => process.exit(interruptedCode), SHUTDOWN_MS).unref();
}

async function exitCodeOf(error: unknown): Promise<number> {
  if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : 2;
  return interruptedCode ?? (await import('./failure.ts')).reportFailure(error);
}

for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) process.on(signal, interrupt);
// A file-size limit must fail the write, as a full disk does. With no listener of ours, the lock's makes it fatal.
process.on('SIGXFSZ', () => undefined);
// Node's own exit code for a stray error is 1, which here means that a gate was violated.
process.on('uncaughtException', async (error) => process.exit(await exitCodeOf(error)));
// `shadowcheck list | head` closes the pipe early, which must not change the exit code.
for (const stream of [process.stdout, process.stderr]) stream.on('error', () => undefined);

const exitCode = await runProgram(process.argv.slice(2), interruption.signal).catch(exitCodeOf);
process.exitCode = interruptedCode ?? exitCode;

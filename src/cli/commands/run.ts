import type { RunOptions } from '../options.ts';
import { execute } from '../pipeline/run.ts';
import { present, withProgress } from '../present.ts';

export async function runCommand(options: RunOptions): Promise<number> {
  return present(await withProgress(options, (shown) => execute('run', shown)), options);
}

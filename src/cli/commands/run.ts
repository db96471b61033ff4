import type { RunOptions } from '../../run/options.ts';
import { execute } from '../../run/pipeline/run.ts';
import { present, withProgress } from '../present.ts';

export async function runCommand(options: RunOptions): Promise<number> {
  return present(await withProgress(options, (shown) => execute('run', shown)), options);
}

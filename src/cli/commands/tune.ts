import { UsageError } from '../../model/errors.ts';
import type { RunOptions } from '../../run/options.ts';
import { execute } from '../../run/pipeline/run.ts';
import { present, withProgress } from '../present.ts';

export async function tuneCommand(options: RunOptions): Promise<number> {
  if (options.check && !options.check.includes('truth'))
    throw new UsageError('tune scores settings with truth. Add it to --check.');
  return present(await withProgress(options, (shown) => execute('tune', shown)), options);
}

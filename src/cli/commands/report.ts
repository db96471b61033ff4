import { resolve } from 'node:path';
import { outDirectory, type RunOptions } from '../../run/options.ts';
import { conclude } from '../../run/pipeline/conclude.ts';
import { loadEarlierRuns, loadSavedRun } from '../../run/pipeline/saved-run.ts';
import { present } from '../present.ts';

export async function reportCommand(directories: string[], options: RunOptions): Promise<number> {
  const folders = directories.length > 0 ? directories.map((directory) => resolve(directory)) : [outDirectory(options)];
  const run = await loadSavedRun(folders, options);
  const earlier = await loadEarlierRuns(options);
  return present(await conclude({ ...run, earlier }, options), options);
}

import { resolve } from 'node:path';
import { outDirectory, type RunOptions } from '../../run/options.ts';
import { conclude } from '../../run/pipeline/conclude.ts';
import { diagnoseAgain } from '../../run/pipeline/diagnose-again.ts';
import { loadEarlierRuns, loadSavedRun } from '../../run/pipeline/saved-run.ts';
import { withScratch } from '../../store/scratch.ts';
import { present } from '../present.ts';

export async function reportCommand(
  directories: string[],
  options: RunOptions & { diagnose?: boolean },
): Promise<number> {
  const folders = directories.length > 0 ? directories.map((directory) => resolve(directory)) : [outDirectory(options)];
  const run = await loadSavedRun(folders, options);
  const earlier = await loadEarlierRuns(options);
  return withScratch(async (scratch) => {
    const judged = options.diagnose ? await diagnoseAgain(run, scratch) : run;
    return present(await conclude({ ...judged, earlier }, options), options);
  });
}

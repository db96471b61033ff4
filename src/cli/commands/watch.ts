import { messageOf, UsageError } from '../../model/errors.ts';
import { withPublicUrls } from '../../model/public-url.ts';
import { serveLiveReport } from '../../report/live-server.ts';
import { partialSummary } from '../../report/terminal/partial.ts';
import { terminalText } from '../../report/terminal/text.ts';
import type { RunOptions } from '../../run/options.ts';
import { Watch, type WatchListener } from '../../run/watch/watch.ts';
import { withScratch } from '../../store/scratch.ts';
import { reportFailure } from '../failure.ts';
import { present, withProgress } from '../present.ts';

export async function watchCommand(options: RunOptions): Promise<number> {
  if (options.shard !== undefined) throw new UsageError('--watch cannot use --shard. Name the scenes to watch.');
  const live = await serveLiveReport();
  const listenerOf = (clearProgress: () => void): WatchListener => ({
    saved: () => live.tell({ phase: 'saved' }),
    async judged(report, directory, partly) {
      await live.show(report, directory, partly);
      clearProgress();
      if (partly) console.log(partialSummary(report, partly));
      else await present(report, options);
      console.log(`Live report: ${live.url}\n`);
    },
    failed(error) {
      reportFailure(error);
      live.tell({ phase: 'failed', text: withPublicUrls(messageOf(error)) });
    },
    lacksDevServer(scene) {
      clearProgress();
      const advice = 'If it is a build, give the address of your dev server, so that a saved source file reaches it.';
      console.log(terminalText(`${scene} has no dev server, so only the files that it loads are watched. ${advice}`));
    },
    idle: () => console.log('Watching for changes. Ctrl-C ends it.'),
  });
  return withProgress(options, (shown, clear) =>
    withScratch((scratch) => new Watch(shown, scratch, listenerOf(clear)).run()),
  ).finally(live.close);
}

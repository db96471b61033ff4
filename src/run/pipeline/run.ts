import { casesOfShards, type Manifest } from '../../model/evidence/manifest.ts';
import type { Report } from '../../model/result/report.ts';
import { withScratch } from '../../store/scratch.ts';
import type { RunOptions } from '../options.ts';
import { runFingerprint } from '../plan/identity.ts';
import { assertSourcesReadable, planRun } from '../plan/plan-run.ts';
import { assertOutputWritable, conclude, type SavedRun } from './conclude.ts';
import { captureWithEarlyAnswers } from './early-answer.ts';
import { loadEarlierRuns } from './saved-run.ts';
import type { Bench } from './trials.ts';

/** Everything that can be refused without a browser is refused here. */
export async function prepareRun(command: Manifest['command'], options: RunOptions): Promise<Manifest> {
  const manifest = await planRun(command, options);
  assertSourcesReadable(manifest);
  assertOutputWritable(command, options);
  return manifest.shards.count > 1 ? { ...manifest, fingerprint: await runFingerprint(manifest) } : manifest;
}

/** A run whose evidence has just been captured into `directory`. */
export function capturedRun(manifest: Manifest, directory: string): SavedRun {
  const { gates, numbers, shards } = manifest;
  const cases = casesOfShards(manifest).map((planned) => ({ planned, directory }));
  const shard = shards.count > 1 ? { index: shards.indices[0], count: shards.count } : undefined;
  return { manifest, cases, gates, numbers, findings: [], shard };
}

/** Each leaves the evidence of its cases in the bench's folder. */
const CAPTURES: Record<Manifest['command'], (bench: Bench) => Promise<SavedRun>> = {
  async run(bench) {
    await captureWithEarlyAnswers(bench);
    return capturedRun(bench.manifest, bench.directory);
  },
  async compare(bench) {
    const cases = await (await import('./compare.ts')).captureRivals(bench);
    return capturedRun({ ...bench.manifest, cases }, bench.directory);
  },
  async tune(bench) {
    const tuned = await (await import('./tune.ts')).tuneCases(bench, casesOfShards(bench.manifest));
    return { ...capturedRun({ ...bench.manifest, isAsShipped: true }, bench.directory), tuned };
  },
};

/** Plans, captures, judges and reports. */
export const execute = async (command: Manifest['command'], options: RunOptions): Promise<Report> =>
  executePlan(await prepareRun(command, options), options);

export async function executePlan(manifest: Manifest, options: RunOptions): Promise<Report> {
  const earlier = await loadEarlierRuns(options);
  // Puppeteer takes longer to load than wrong input takes to refuse.
  const { Capturer } = await import('./capturer.ts');
  return withScratch(async (directory) => {
    const bench = { manifest, options, directory, capturer: new Capturer(options, directory) };
    let closed: Promise<void> | undefined;
    try {
      const run = await CAPTURES[manifest.command](bench).finally(() => {
        closed = bench.capturer.close();
      });
      // A run that was stopped has come this far so that what it found is written.
      return await conclude({ ...run, earlier }, options.signal?.aborted ? { ...options, signal: undefined } : options);
    } finally {
      await closed;
    }
  });
}

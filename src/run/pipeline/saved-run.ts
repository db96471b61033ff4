import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { editFindings } from '../../judge/edits.ts';
import { mergeShards } from '../../judge/shards.ts';
import { UnavailableError, UsageError } from '../../model/errors.ts';
import { type Manifest, shardOf } from '../../model/evidence/manifest.ts';
import type { Finding } from '../../model/result/finding.ts';
import type { Quantities } from '../../model/result/quantity.ts';
import { findRunFolders, MANIFEST_FILE } from '../../store/evidence.ts';
import { shownPath } from '../../store/input-file.ts';
import { ownCommand } from '../../store/own-command.ts';
import { loadSettings } from '../config/load.ts';
import { findConfig, hasDefaultName } from '../config/read.ts';
import { captureOverridesIn } from '../config/resolve.ts';
import { outDirectory, type RunOptions } from '../options.ts';
import type { SavedRun } from './conclude.ts';

/** The config of a saved run, or null where this checkout lacks it. A project's usual config never stands in for another. */
export function currentConfig({ config }: Manifest, flag?: string): string | null {
  if (flag !== undefined) return resolve(flag);
  if (config === null) return null;
  if (existsSync(config.file)) return resolve(config.file);
  return hasDefaultName(config.file) ? findConfig() : null;
}

/** The numbers that gates read. An edit to any other takes effect only at the next capture. */
const GATE_NUMBER = /^(budgets|profile|quantities)\b/;

const numbersOf = (numbers: Quantities, ofGates: boolean): Quantities =>
  Object.fromEntries(Object.entries(numbers).filter(([path]) => GATE_NUMBER.test(path) === ofGates));

/** The gates of a saved run as the config declares them now, a warning if that is not as they were, and its other `changed` numbers. */
export async function gatesNow(
  manifest: Manifest,
  flag?: string,
): Promise<Pick<SavedRun, 'gates' | 'numbers'> & { edits: Finding[]; changed: Quantities }> {
  const config = currentConfig(manifest, flag);
  const overrides = { ...manifest.size, ...captureOverridesIn(manifest.numbers) };
  const { gates, numbers } = config ? await loadSettings(config, overrides) : manifest;
  const applied = flag !== undefined || manifest.cases.some(({ configured }) => configured);
  const changed = Object.entries(numbersOf(numbers, false)).filter(
    ([path, { value }]) => manifest.numbers[path]?.value !== value,
  );
  return {
    gates,
    changed: Object.fromEntries(changed),
    numbers: { ...numbersOf(manifest.numbers, false), ...numbersOf(numbers, true) },
    edits: applied ? editFindings(gates, manifest.gates) : [],
  };
}

const holdsNoRun = (directory: string): string =>
  `${shownPath(directory)} holds no run: there is no ${MANIFEST_FILE} in it.`;

export function noRunIn(directories: string[]): Error {
  const message = `${directories.map(holdsNoRun).join('\n')}\nCapture one with: ${ownCommand('run')}`;
  return directories.some((directory) => existsSync(directory))
    ? new UnavailableError(message)
    : new UsageError(message);
}

/** Merges the shards in some folders, to be judged under the config as it is now. */
export async function loadSavedRun(directories: string[], options: RunOptions): Promise<SavedRun> {
  const found = directories.map(findRunFolders);
  if (found.flat().length === 0) throw noRunIn(directories);
  const { manifest, owners, findings } = mergeShards(found.flat());
  const empty = directories
    .filter((_, index) => found[index].length === 0)
    .map(
      (directory): Finding => ({
        rule: 'shard/missing',
        kind: 'setup',
        verdict: 'inconclusive',
        message: holdsNoRun(directory),
        hint: 'See whether its job failed before it wrote anything.',
      }),
    );

  const cases = manifest.cases.map((planned, position) => ({
    planned: { ...planned, configured: planned.configured || options.config !== undefined },
    directory: owners.get(shardOf(position, manifest.shards.count))?.directory ?? null,
  }));
  const { edits, gates, numbers } = await gatesNow(manifest, options.config);
  return { manifest, cases, gates, numbers, findings: [...empty, ...findings, ...edits] };
}

/** The runs that `--against` names: a folder holds one, its shards, or several in its subfolders. */
export async function loadEarlierRuns(options: RunOptions): Promise<SavedRun[]> {
  const runs: string[][] = [];
  for (const directory of (options.against ?? []).map((path) => resolve(path))) {
    const folders = findRunFolders(directory);
    if (folders.length === 0) throw new UsageError(`--against: ${holdsNoRun(directory)}`);
    if (folders.some((folder) => folder.directory === outDirectory(options)))
      throw new UsageError(`The report would replace the earlier run in ${shownPath(directory)}. Name another --out.`);
    for (const fingerprint of new Set(folders.map(({ manifest }) => manifest.fingerprint)))
      runs.push(folders.flatMap((folder) => (folder.manifest.fingerprint === fingerprint ? folder.directory : [])));
  }
  return Promise.all(runs.map((folders) => loadSavedRun(folders, options)));
}

// Where each scene's settings module lies, and what it already holds.
import { existsSync, realpathSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { sourceFiles } from '../../capture/source-files.ts';
import type { CasePlan } from '../../model/config/plan.ts';
import { UsageError } from '../../model/errors.ts';
import { casesOfShards, type Manifest } from '../../model/evidence/manifest.ts';
import { fingerprint } from '../../model/fingerprint.ts';
import { LOOPBACK, publicUrl } from '../../model/public-url.ts';
import type { Change } from '../../model/result/change.ts';
import { slug } from '../../model/slug.ts';
import { portablePath, shownPath } from '../../store/input-file.ts';
import { type ModuleRecord, readModule, writeModule } from '../../store/tune-module.ts';
import { accumulated, moduleText } from '../../tune/module-text.ts';
import { outDirectory, type RunOptions } from '../options.ts';

export interface TuneModule extends ModuleRecord {
  path: string;
}

/** The scene's own name, where every disk takes it and tells it from the others. */
function fileStemOf(scene: string, scenes: string[]): string {
  const plain = scene.toLowerCase().replace(/[ ._]/g, '-');
  const isAlone = scenes.filter((other) => other.toLowerCase() === scene.toLowerCase()).length === 1;
  return isAlone && slug(plain) === plain && slug(plain.split('-')[0]) === plain.split('-')[0] ? scene : slug(scene);
}

/** The same from every working directory. A module in the user's source serves their app on any local port. */
function sourceId({ source }: CasePlan, path: string, isInSource: boolean): string {
  if (source.kind !== 'url') return fingerprint(portablePath(source.path, dirname(path)));
  const { hostname, pathname } = new URL(source.url);
  return fingerprint(isInSource && LOOPBACK.test(hostname) ? pathname : publicUrl(source.url));
}

/** Null where the file is another scene's. One that the scene imports is its own. */
async function moduleAt(path: string, plan: CasePlan, isInSource: boolean): Promise<TuneModule | null> {
  const source = sourceId(plan, path, isInSource);
  const record = readModule(path) ?? { source, changes: [] };
  const isOwn = record.source === source || (await sourceFiles(plan)).includes(realpathSync(path));
  return isOwn ? { path, ...record } : null;
}

async function namedModule(file: string, plans: CasePlan[]): Promise<TuneModule> {
  if (plans.length !== 1)
    throw new UsageError(`--write takes one scene's settings, and ${plans.length} scenes are selected. Name one.`);
  if (!/\.m?[jt]s$/.test(file)) throw new UsageError('--write takes a file that ends in .js, .mjs, .ts or .mts.');
  const module = await moduleAt(resolve(file), plans[0], true);
  if (module) return module;
  throw new UsageError(
    `${shownPath(resolve(file))} holds the settings of another scene, so it will not be replaced. Name a new file with --write.`,
  );
}

/** One for each case, in order. Whatever would keep one from being written is refused here, before the search. */
export async function tuneModules(manifest: Manifest, options: RunOptions): Promise<TuneModule[]> {
  const plans = casesOfShards(manifest).map(({ plan }) => plan);
  if (options.write !== undefined) return [await namedModule(options.write, plans)];
  const scenes = manifest.cases.map(({ plan }) => plan.scene);
  return Promise.all(
    plans.map(async (plan) => {
      const stem = join(outDirectory(options), 'tune', fileStemOf(plan.scene, scenes));
      const beside = `${stem}.${sourceId(plan, stem, false).slice(0, 8)}.js`;
      const plain = existsSync(beside) ? null : await moduleAt(`${stem}.js`, plan, false);
      return plain ?? namedBeside(beside, plan);
    }),
  );
}

const namedBeside = (path: string, plan: CasePlan): TuneModule => ({
  path,
  ...(readModule(path) ?? { source: sourceId(plan, path, false), changes: [] }),
});

/** Adds to what the file holds now, which may have been edited during the search. */
export async function addToModule({ path, source }: TuneModule, changes: Change[]): Promise<void> {
  if (changes.length === 0 && existsSync(path) && readModule(path)) return;
  const all = accumulated(readModule(path)?.changes ?? [], changes);
  await writeModule(path, moduleText(all, /ts$/.test(path)), { source, changes: all });
}

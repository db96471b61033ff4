import { basename, dirname, extname } from 'node:path';
import type { SourcePlan } from '../../model/config/plan.ts';
import { suggest } from '../../model/config/suggest.ts';
import { UsageError } from '../../model/errors.ts';
import type { Manifest, PlannedCase } from '../../model/evidence/manifest.ts';
import { publicUrl } from '../../model/public-url.ts';
import { portablePath } from '../../store/input-file.ts';
import { ownCommand } from '../../store/own-command.ts';
import type { SceneSettings, Settings } from '../config/resolve.ts';
import { parseSource, SOURCE_FORMS } from '../config/source.ts';

export interface SelectedScene extends SceneSettings {
  name: string;
  inConfig: boolean;
}

export const sourceText = (source: SourcePlan): string =>
  source.kind === 'url' ? publicUrl(source.url) : portablePath(source.path, process.cwd());

/** A case's source as the run's config would name it, from whichever folder the command was given. */
export const sourceInConfig = ({ plan, source }: PlannedCase, { config }: Manifest): string =>
  config && plan.source.kind !== 'url' ? portablePath(source, dirname(config.file)) : source;

function shortName(source: SourcePlan): string {
  if (source.kind !== 'url') return basename(source.path, extname(source.path));
  const { host, pathname } = new URL(source.url);
  return host + pathname.replace(/\/$/, '');
}

function sourceOfArgument(argument: string, configured: string[]): SourcePlan {
  const source = parseSource(argument, process.cwd());
  if (source) return source;
  const advice = configured.length > 0 ? `${suggest(argument, configured)} Or give` : 'Give';
  throw new UsageError(`"${argument}" is not a scene. ${advice} ${SOURCE_FORMS}.`);
}

/** The scenes that the arguments name, each once; with none, the whole config. */
export function selectScenes(args: string[], settings: Settings): SelectedScene[] {
  const configured = [...settings.scenes.keys()];
  const wanted = args.length > 0 ? args : configured;
  if (wanted.length === 0) {
    throw new UsageError(
      `There is no shadowcheck.config here and no scene was given. Give ${SOURCE_FORMS}, or run: ${ownCommand('init')}`,
    );
  }
  const sources = wanted.map((argument) =>
    settings.scenes.has(argument) ? null : sourceOfArgument(argument, configured),
  );

  // A file takes its short name unless that would give it another scene's case ids and baselines.
  function nameOf(source: SourcePlan): string {
    const name = shortName(source);
    // Addresses that differ only in what is never shown are numbered.
    const twins = new Set(
      sources.flatMap((other) => (other?.kind === 'url' && sourceText(other) === sourceText(source) ? other.url : [])),
    );
    if (source.kind === 'url' && twins.size > 1) return `${sourceText(source)} (${[...twins].indexOf(source.url) + 1})`;
    const namesakes = sources.filter(
      (other) => other && shortName(other) === name && sourceText(other) !== sourceText(source),
    );
    return namesakes.length > 0 || settings.scenes.has(name) ? sourceText(source) : name;
  }

  const scenes = sources.map(
    (source, index): SelectedScene =>
      source
        ? { ...settings.capture, checks: undefined, source, views: {}, name: nameOf(source), inConfig: false }
        : { ...(settings.scenes.get(wanted[index]) as SceneSettings), name: wanted[index], inConfig: true },
  );
  return [...new Map(scenes.map((scene) => [scene.name, scene])).values()];
}

/** Adds `--click` and `--hold` to the steps of each app. */
export function withSteps(scenes: SelectedScene[], selectors: string[] = [], keys: string[] = []): SelectedScene[] {
  const steps = [...selectors.map((click) => ({ click })), ...keys.map((hold) => ({ hold }))];
  if (steps.length === 0) return scenes;
  if (selectors.some((selector) => !selector.trim()))
    throw new UsageError("--click is empty. A shell takes # for a comment, so quote the selector: --click '#play'");
  if (scenes.every(({ source }) => source.kind !== 'url'))
    throw new UsageError(`--${Object.keys(steps[0])} is for a running app, and no scene of this run is a URL.`);
  return scenes.map(({ source, ...scene }) => ({
    ...scene,
    source: source.kind === 'url' ? { ...source, steps: [...(source.steps ?? []), ...steps] } : source,
  }));
}

import { randomUUID } from 'node:crypto';
import { dirname } from 'node:path';
import { LIMITS } from '../../model/config/limits.ts';
import type { Manifest } from '../../model/evidence/manifest.ts';
import { assertSizeWithin, portablePath } from '../../store/input-file.ts';
import { loadSettings, objectSettings } from '../config/load.ts';
import { findConfig } from '../config/read.ts';
import type { RunOptions } from '../options.ts';
import { VERSION } from '../package.ts';
import { configuredCases, planCases } from './cases.ts';
import { overridesOf, parseShard, parseSize } from './flags.ts';
import { configId } from './owner.ts';
import { findRevisions } from './revisions.ts';

/** Turns the config and the flags into the manifest of a run. It reads no scene and starts no browser. */
export async function planRun(command: Manifest['command'], options: RunOptions): Promise<Manifest> {
  const { index, count } = parseShard(options.shard);
  const { configObject } = options;
  const file = configObject === undefined ? findConfig(options.config) : null;
  const overrides = overridesOf(options);
  const settings =
    configObject === undefined ? await loadSettings(file, overrides) : objectSettings(configObject, overrides);
  const revisions = options.three ? findRevisions(options.three, file ? dirname(file) : process.cwd()) : [];
  return {
    command,
    shadowcheck: VERSION,
    capturedAt: new Date().toISOString(),
    fingerprint: randomUUID(),
    shards: { indices: [index], count },
    cases: planCases(command, options, settings, revisions),
    gates: settings.gates,
    numbers: settings.numbers,
    size: parseSize(options.size),
    config:
      file === null
        ? null
        : {
            file: portablePath(file, process.cwd()),
            id: configId(file, options.baselines),
            cases: configuredCases(settings),
          },
  };
}

/** Refuses a scene file that is absent, too large or a Git LFS pointer, before any other is captured. */
export function assertSourcesReadable({ cases }: Manifest): void {
  const files = cases.flatMap(({ plan }) => [
    plan.source.kind === 'url' ? undefined : plan.source.path,
    plan.topologyPlan.module,
  ]);
  for (const file of new Set(files)) if (file) assertSizeWithin(file, LIMITS.modelBytes);
}

import { dirname, extname, resolve } from 'node:path';
import type { Manifest, PlannedCase } from '../../model/evidence/manifest.ts';
import type { Owner } from '../../model/evidence/owner.ts';
import { fingerprint } from '../../model/fingerprint.ts';
import { portablePath } from '../../store/input-file.ts';
import { hasDefaultName } from '../config/read.ts';
import { DEFAULT_BASELINES } from '../options.ts';
import { sourceInConfig } from './scenes.ts';

/** A config is known by where it lies from the baselines. The default one stays itself when it changes its syntax. */
export function configId(file: string, baselines = DEFAULT_BASELINES): string {
  const path = portablePath(file, dirname(resolve(baselines)));
  return fingerprint(hasDefaultName(path) ? path.slice(0, -extname(path).length) : path);
}

export const configOwning = ({ config }: Manifest): Owner['config'] =>
  config && { id: config.id ?? configId(config.file), file: config.file };

export function ownerOf(planned: PlannedCase, manifest: Manifest): Owner {
  return manifest.config?.cases.some(({ scene }) => scene === planned.plan.scene)
    ? { config: configOwning(manifest), source: sourceInConfig(planned, manifest) }
    : { config: null, source: planned.source };
}

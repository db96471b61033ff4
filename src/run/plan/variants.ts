import { revisionIn, threeFolderFor } from '../../capture/bundle/packages.ts';
import { kindsWith, RENDERERS, type RendererKind, type TopologyKind } from '../../model/config/plan.ts';
import { OLDEST_REVISIONS, topologyObstacle } from '../../model/config/renderers.ts';
import { UsageError } from '../../model/errors.ts';
import type { Manifest, PlannedCase } from '../../model/evidence/manifest.ts';
import type { SceneSettings } from '../config/resolve.ts';
import type { RunOptions } from '../options.ts';
import { choice } from './flags.ts';
import type { InstalledThree } from './revisions.ts';

/** One revision of three and one renderer for a scene. */
export interface Variant {
  threePath?: string;
  revision?: number;
  renderer?: RendererKind;
  /** What tells it from the scene's other variants. */
  names: Pick<PlannedCase, 'revision' | 'renderer'>;
}

function ownRevision(path: string): number {
  const folder = threeFolderFor(path);
  return (folder ? revisionIn(folder) : null) ?? Number.NaN;
}

/** Each revision on each renderer. An app brings its own of both, and `compare` takes a config's first renderer. */
export function variantsOf(
  { source, renderers: configured }: SceneSettings,
  command: Manifest['command'],
  options: RunOptions,
  installed: InstalledThree[],
): Variant[] {
  const asked = options.renderer?.map((name) => choice('--renderer', name, RENDERERS));
  if (source.kind === 'url') return [{ names: {} }];
  const revisions =
    installed.length > 0 ? installed.map(({ revision }) => Number(revision)) : [ownRevision(source.path)];
  const usual = Math.min(...revisions) < OLDEST_REVISIONS.webgpu ? 'webgl' : undefined;
  const renderers = [...new Set(asked ?? configured ?? ([usual] as const))].slice(
    0,
    command === 'compare' ? 1 : undefined,
  );
  return revisions.flatMap((revision, index) =>
    renderers.map((renderer) => ({
      threePath: installed[index]?.directory,
      revision,
      renderer,
      names: {
        revision: revisions.length > 1 ? String(revision) : undefined,
        renderer: renderers.length > 1 ? renderer : undefined,
      },
    })),
  );
}

/** Such as `@r188`, `@webgl` or `@r188-webgl`. */
export function idSuffix({ names: { revision, renderer } }: Variant): string {
  const parts = [revision && `r${revision}`, renderer].filter(Boolean);
  return parts.length > 0 ? `@${parts.join('-')}` : '';
}

/** Where only some variants can run one of shadowcheck's own nodes, the others are skipped. */
export function assertSomeCanRun(kind: TopologyKind, variants: Variant[]): void {
  const obstacles = variants.map(({ renderer = 'webgpu', revision = Number.NaN }) =>
    topologyObstacle(kind, renderer, revision),
  );
  if (kindsWith('cached').includes(kind) && obstacles.every(Boolean)) throw new UsageError(obstacles[0] as string);
}

import { existsSync, readdirSync, realpathSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { parse } from 'jsonc-parser';
import { projectFolderOf, revisionIn, threeFrom } from '../../capture/bundle/packages.ts';
import { OLDEST_REVISIONS } from '../../model/config/renderers.ts';
import { UsageError } from '../../model/errors.ts';
import { readText } from '../../store/input-file.ts';

export interface InstalledThree {
  revision: string;
  directory: string;
}

function threeIn(directory: string): InstalledThree[] {
  const revision = revisionIn(directory);
  return revision === null ? [] : [{ revision: String(revision), directory: realpathSync(directory) }];
}

/** Yarn's Plug'n'Play has no folder of packages to list. */
function declaredCopies(project: string): string[] {
  const manifest = join(projectFolderOf(join(project, 'package.json')) ?? project, 'package.json');
  const { dependencies, devDependencies } = (existsSync(manifest) && parse(readText(manifest))) || {};
  return Object.keys({ ...dependencies, ...devDependencies }).flatMap(
    (name) => (name.includes('three') && threeFrom(manifest, name)) || [],
  );
}

/** Each copy of three that a project can see, nearest first. An npm alias must have "three" in its name. */
export function installedRevisions(project: string): InstalledThree[] {
  const roots = [join(project, 'package.json'), import.meta.url].flatMap(
    (from) => createRequire(from).resolve.paths('three') ?? [],
  );
  const inFolders = roots
    .filter((root) => existsSync(root))
    .flatMap((root) => readdirSync(root).flatMap((name) => (name.includes('three') ? join(root, name) : [])));
  const copies = [...inFolders, ...declaredCopies(project)].flatMap(threeIn);
  return copies.filter(({ revision }, index) => copies.findIndex((copy) => copy.revision === revision) === index);
}

/** The copies that `--three` names: `188`, `r188` or `0.188`. */
export function findRevisions(names: string[], project: string): InstalledThree[] {
  const installed = installedRevisions(project);
  const found = names.map((name) => {
    const revision = /^(?:r|0\.)?(\d+)$/i.exec(name)?.[1];
    if (!revision || Number(revision) < OLDEST_REVISIONS.webgl) {
      throw new UsageError(`--three has "${name}"; give revisions from ${OLDEST_REVISIONS.webgl} on, such as 185,188.`);
    }
    const copy = installed.find((candidate) => candidate.revision === revision);
    if (copy) return copy;
    throw new UsageError(
      `three r${revision} is not installed. Add it with: npm install --save-dev three-r${revision}@npm:three@0.${revision}`,
    );
  });
  return [...new Set(found)];
}

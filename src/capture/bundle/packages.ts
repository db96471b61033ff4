import { existsSync, readFileSync, realpathSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join, sep } from 'node:path';
import { fileURLToPath } from 'node:url';

/** shadowcheck's own `src`, which ships in the package. */
export const SOURCE_ROOT = fileURLToPath(new URL('../../../src', import.meta.url));

export const isUsersFile = (file: string): boolean =>
  !file.startsWith(SOURCE_ROOT + sep) && !file.split(sep).includes('node_modules');

/** three does not export its package.json, so its folder is looked for where Node would look. */
export function threeFrom(file: string, name = 'three'): string | undefined {
  const { resolve } = createRequire(file);
  const folders = resolve.paths(name) ?? [];
  const found = folders.map((folder) => join(folder, name)).find((path) => existsSync(join(path, 'package.json')));
  if (!process.versions.pnp) return found && realpathSync(found);
  // Under Yarn's Plug'n'Play only the resolver knows where a package lies.
  try {
    return dirname(dirname(resolve(`${name}/src/Three.js`)));
  } catch {
    return undefined;
  }
}

/** The scene's own three, else shadowcheck's. */
export const threeFolderFor = (scenePath: string): string | undefined =>
  threeFrom(scenePath) ?? threeFrom(join(SOURCE_ROOT, 'index.ts'));

/** The nearest folder at or above the file that has a package.json. */
export function projectFolderOf(file: string): string | undefined {
  for (let folder = dirname(file); folder !== dirname(folder); folder = dirname(folder)) {
    if (existsSync(join(folder, 'package.json'))) return folder;
  }
  return undefined;
}

/** The revision of the three in a folder; null if the folder holds another package, or none. */
export function revisionIn(folder: string): number | null {
  const file = join(folder, 'package.json');
  if (!existsSync(file)) return null;
  const { name, version } = JSON.parse(readFileSync(file, 'utf8'));
  return name === 'three' ? Number(version.split('.')[1]) : null;
}

import { existsSync } from 'node:fs';
import { dirname, join, sep } from 'node:path';
import { readText } from '../../../store/input-file.ts';
import { projectFolderOf, SOURCE_ROOT } from '../packages.ts';

const CONFIGS = ['js', 'mjs', 'cjs', 'ts', 'mts', 'cts'].map((extension) => `vite.config.${extension}`);

function dependsOnVite(folder: string): boolean {
  const manifest = join(folder, 'package.json');
  // shadowcheck has Vite only to test apps.
  if (!existsSync(manifest) || folder === dirname(SOURCE_ROOT)) return false;
  try {
    const { dependencies, devDependencies } = JSON.parse(readText(manifest));
    return 'vite' in { ...dependencies, ...devDependencies };
  } catch {
    // The bundler reads it too, and says where it is broken.
    return false;
  }
}

/**
 * The folder in which a user would run Vite for this file: the nearest in its package that has a config, else the
 * package's own if that depends on Vite. A Vite that is merely installed, as Vitest's is, builds nothing.
 */
export function viteFolderOf(file: string): string | undefined {
  const top = projectFolderOf(file) ?? process.cwd();
  for (let folder = dirname(file); folder.startsWith(top + sep) || folder === top; folder = dirname(folder)) {
    if (CONFIGS.some((name) => existsSync(join(folder, name)))) return folder;
    if (folder === top) return dependsOnVite(top) ? top : undefined;
  }
  return undefined;
}

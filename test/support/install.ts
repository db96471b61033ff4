import { execFile } from 'node:child_process';
import { mkdirSync, readdirSync, readFileSync, renameSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { ROOT, threeFolder } from './cli.ts';

const execute = promisify(execFile);

function link(target, path) {
  mkdirSync(dirname(path), { recursive: true });
  symlinkSync(target, path, 'junction');
}

/**
 * Installs the packed tarball in pnpm's layout, with no registry: the package sees the dependencies that it declares,
 * and the project none. Both get `packages`, as they would a peer. Returns the package's folder.
 */
export async function installTarball(app, revision, packages) {
  const store = join(app, 'node_modules/.pnpm/shadowcheck/node_modules');
  const installed = join(store, 'shadowcheck');
  mkdirSync(store, { recursive: true });
  await execute('npm', ['pack', '--ignore-scripts', ROOT], { cwd: store, shell: process.platform === 'win32' });
  await execute('tar', ['-xzf', readdirSync(store)[0]], { cwd: store });
  renameSync(join(store, 'package'), installed);
  const { dependencies } = JSON.parse(readFileSync(join(installed, 'package.json'), 'utf8'));
  for (const name of Object.keys(dependencies)) link(join(ROOT, 'node_modules', name), join(store, name));
  for (const folder of [store, join(app, 'node_modules')]) {
    link(threeFolder(revision), join(folder, 'three'));
    for (const name of packages) link(join(ROOT, 'node_modules', name), join(folder, name));
  }
  link(installed, join(app, 'node_modules/shadowcheck'));
  return installed;
}

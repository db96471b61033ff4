// What `init` reads of the project in the working directory.

import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { dirname, join, relative, resolve, sep } from 'node:path';
import { parse } from 'jsonc-parser';
import { type DetectResult, detect, LOCKS } from 'package-manager-detector';
import { LOOPBACK } from '../../model/public-url.ts';

const SERVING_SCRIPTS = ['dev', 'start', 'serve'];
const VITE_PREVIEW_PORT = '4173';

export interface Project {
  /** The repository's, which in a monorepo lies above the project. */
  root: string;
  /** The project's folder and the lockfile's, from the root and with forward slashes. The root itself is `.`. */
  folder: string;
  installFolder: string;
  manager: DetectResult;
  hasLockfile: boolean;
  scripts: Record<string, string>;
  /** How package.json asks for shadowcheck. */
  dependency?: string;
}

const andAbove = (folder: string): string[] =>
  dirname(folder) === folder ? [folder] : [folder, ...andAbove(dirname(folder))];

export async function readProject(here: string): Promise<Project> {
  const root = andAbove(here).find((folder) => existsSync(join(folder, '.git'))) ?? here;
  const folders = andAbove(here).filter((folder) => folder.length >= root.length);
  const fromRoot = (folder: string): string => relative(root, folder).replaceAll(sep, '/') || '.';
  const locked = folders.find((folder) => Object.keys(LOCKS).some((file) => existsSync(join(folder, file))));
  const file = join(here, 'package.json');
  const { scripts = {}, dependencies, devDependencies } = (existsSync(file) && parse(readFileSync(file, 'utf8'))) || {};
  return {
    root,
    folder: fromRoot(here),
    installFolder: fromRoot(locked ?? here),
    manager: (await detect({ cwd: here, stopDir: root, packageJsonParser: (text) => parse(text) })) ?? {
      name: 'npm',
      agent: 'npm',
    },
    hasLockfile: locked !== undefined,
    scripts,
    dependency: { ...dependencies, ...devDependencies }.shadowcheck,
  };
}

/** The command that serves a local address. Null if one is needed, and no script looks like it. */
export function webServerFor(address: string, { scripts, manager }: Project): string | null | undefined {
  const { hostname, port } = new URL(address);
  if (!LOOPBACK.test(hostname)) return undefined;
  const namesPort = (name: string): boolean => port !== '' && new RegExp(`\\b${port}\\b`).test(scripts[name]);
  const usual = [...(port === VITE_PREVIEW_PORT ? ['preview'] : []), ...SERVING_SCRIPTS].filter(
    (name) => scripts[name],
  );
  const name =
    usual.find(namesPort) ??
    Object.keys(scripts).find((each) => /^(dev|start|serve|preview)/.test(each) && namesPort(each)) ??
    usual[0];
  if (!name) return null;
  // Vite takes the next free port, and `localhost` may mean IPv6 alone.
  const viteFlags = [
    ...(manager.name === 'npm' ? ['--'] : []),
    ...(namesPort(name) ? [] : ['--port', port || '80']),
    '--strictPort',
    ...(hostname.startsWith('127.') && !scripts[name].includes('--host') ? ['--host', hostname] : []),
  ];
  return [
    ...(name.startsWith('preview') && scripts.build ? [`${manager.name} run build &&`] : []),
    `${manager.name} run ${name}`,
    ...(/(^|&& )vite\b[^&|;]*$/.test(scripts[name]) ? viteFlags : []),
  ].join(' ');
}

/** Why a fresh clone could not install shadowcheck, if it could not. */
export function installTrouble({ root, folder, dependency }: Project): string | undefined {
  if (!dependency || !/^(file|link):/.test(dependency)) return undefined;
  const path = dependency.replace(/^\w+:/, '');
  const here = join(root, folder);
  if (path.startsWith('~') || !resolve(here, path).startsWith(root + sep))
    return `package.json takes shadowcheck from ${path}, which CI will not have. Copy its tarball to vendor/, and install it from there.`;
  return spawnSync('git', ['check-ignore', '--quiet', '--', path], { cwd: here }).status === 0
    ? `Git ignores ${path}, which CI installs shadowcheck from. Add it with: git add --force ${path}`
    : undefined;
}

// What `init` reads of the project in the working directory.

import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { dirname, join, relative, resolve, sep } from 'node:path';
import { parse } from 'jsonc-parser';
import { type DetectResult, detect, LOCKS } from 'package-manager-detector';
import { LOOPBACK } from '../../model/public-url.ts';

const SERVING_SCRIPTS = ['dev', 'start', 'serve'];
const VITE_PORTS = { dev: '5173', preview: '4173' };

export interface Project {
  /** The repository's, which in a monorepo lies above the project. */
  root: string;
  /** The project's folder and the lockfile's, from the root and with forward slashes. The root itself is `.`. */
  folder: string;
  installFolder: string;
  manager: DetectResult;
  /** Its name, if there is one. */
  lockfile?: string;
  scripts: Record<string, string>;
  /** How package.json asks for shadowcheck. */
  dependency?: string;
}

const andAbove = (folder: string): string[] =>
  dirname(folder) === folder ? [folder] : [folder, ...andAbove(dirname(folder))];

const lockfileIn = (folder: string): string | undefined =>
  Object.keys(LOCKS).find((file) => existsSync(join(folder, file)));

export async function readProject(here: string): Promise<Project> {
  const root = andAbove(here).find((folder) => existsSync(join(folder, '.git'))) ?? here;
  const folders = andAbove(here).filter((folder) => folder.length >= root.length);
  const fromRoot = (folder: string): string => relative(root, folder).replaceAll(sep, '/') || '.';
  const locked = folders.find(lockfileIn);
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
    lockfile: locked && lockfileIn(locked),
    scripts,
    dependency: { ...dependencies, ...devDependencies }.shadowcheck,
  };
}

/** The script that serves what `build` makes, which is what users get. */
function productionScript(scripts: Project['scripts']): string | undefined {
  if (!scripts.build) return undefined;
  return scripts.preview ? 'preview' : /^next start/.test(scripts.start ?? '') ? 'start' : undefined;
}

/** Vite's preview in place of its dev server, which can then go on running beside the checks. */
export function addressToCheck(argument: string, { scripts }: Project): string {
  const url = URL.canParse(argument) ? new URL(argument) : undefined;
  if (url?.port !== VITE_PORTS.dev || !LOOPBACK.test(url.hostname)) return argument;
  return scripts.build && scripts.preview === 'vite preview'
    ? Object.assign(url, { port: VITE_PORTS.preview }).href
    : argument;
}

/** The command that serves a local address: the production build, where the scripts say how. Null if one is needed, and no script looks like it. */
export function webServerFor(address: string, { scripts, manager }: Project): string | null | undefined {
  const { hostname, port } = new URL(address);
  if (!LOOPBACK.test(hostname)) return undefined;
  const namesPort = (name: string): boolean => port !== '' && new RegExp(`\\b${port}\\b`).test(scripts[name]);
  const isVite = (name: string): boolean => /(^|&& )vite\b[^&|;]*$/.test(scripts[name]);
  const production = productionScript(scripts);
  // Another port of the script's own would leave this one unanswered.
  const isMovable =
    production &&
    !/(--port|-p)\b/.test(scripts[production]) &&
    (isVite(production) || (production === 'start' && port === '3000'));
  const usual = [...(port === VITE_PORTS.preview ? ['preview'] : []), ...SERVING_SCRIPTS].filter(
    (name) => scripts[name],
  );
  const name =
    (production && (isMovable || namesPort(production)) ? production : undefined) ??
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
    ...(name === production || (name.startsWith('preview') && scripts.build) ? [`${manager.name} run build &&`] : []),
    `${manager.name} run ${name}`,
    ...(isVite(name) ? viteFlags : []),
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

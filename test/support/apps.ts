import { symlinkSync } from 'node:fs';
import { basename, join } from 'node:path';
import { build } from 'vite';
import { caseOf, failuresOf, fixture, project, shadowcheck, threeFolder } from './cli.ts';
import { serveFolder } from './serve.ts';

/** Builds apps of `fixtures/apps` as they would ship, and returns the folder. */
export async function buildApps(names, revision = '185') {
  const outDir = project();
  await build({
    root: fixture('apps'),
    logLevel: 'error',
    resolve: { alias: { three: basename(threeFolder(revision)) } },
    define: { 'process.env.NODE_ENV': '"production"' },
    oxc: { jsx: { development: false } },
    build: {
      outDir,
      minify: true,
      rolldownOptions: { input: names.map((name) => fixture(`apps/${name}/index.html`)) },
    },
  });
  return outDir;
}

/** Serves `files`, with a revision of three under `/build/` and `/examples/`. */
export function serveWithThree(files, revision = '185') {
  const folder = project(files);
  for (const name of ['build', 'examples'])
    symlinkSync(join(threeFolder(revision), name), join(folder, name), 'junction');
  return serveFolder(folder);
}

/** The kinds of fault that fail a scene; with none, its verdict, in which a warning counts as a pass. */
export function outcomeOf(report, scene) {
  const result = caseOf(report, scene);
  const kinds = new Set(failuresOf(result).map(({ kind }) => kind));
  return [...kinds].join() || result.verdict.replace('warn', 'pass');
}

/** Runs apps, each given by name as a URL or as a scene of the config, in one browser. */
export async function runApps(apps, args, config = {}) {
  const scenes = Object.entries(apps).map(([name, app]) => [name, typeof app === 'string' ? { source: app } : app]);
  const folder = project({ 'shadowcheck.config.json': { scenes: Object.fromEntries(scenes), ...config } });
  return { folder, ...(await shadowcheck(folder, ['run', ...args])) };
}

/** Serves each page under its name, and runs them all. */
export async function runPages(pages, args, revision) {
  const files = Object.fromEntries(Object.entries(pages).map(([name, html]) => [`${name}.html`, html]));
  const url = await serveWithThree(files, revision);
  return runApps(Object.fromEntries(Object.keys(pages).map((name) => [name, `${url}${name}.html`])), args);
}

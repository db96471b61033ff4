import { build } from 'vite';
import { fixture, project, shadowcheck } from './cli.ts';

/** Builds apps of `fixtures/apps` as they would ship, and returns the folder. */
export async function buildApps(...names) {
  const outDir = project();
  await build({
    root: fixture('apps'),
    logLevel: 'error',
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

/** Runs apps, each given by name as a URL or as a scene of the config, in one browser. */
export async function runApps(apps, args, config = {}) {
  const scenes = Object.entries(apps).map(([name, app]) => [name, typeof app === 'string' ? { source: app } : app]);
  const folder = project({ 'shadowcheck.config.json': { scenes: Object.fromEntries(scenes), ...config } });
  return { folder, ...(await shadowcheck(folder, ['run', ...args])) };
}

import { join } from 'node:path';
import { build } from 'esbuild';
import type { ProbeNeeds, ProbeOptions } from '../../model/protocol/probe.ts';
import { SOURCE_ROOT } from './packages.ts';

let bundled: Promise<string> | undefined;

async function bundleProbes(): Promise<string> {
  const { outputFiles } = await build({
    entryPoints: [join(SOURCE_ROOT, 'page/main.ts')],
    plugins: [
      {
        name: 'no-packages',
        setup: ({ onResolve }) =>
          onResolve({ filter: /^(three|zod)(\/|$)/ }, ({ path }) => ({
            errors: [{ text: `The probes run inside users' apps, so they may import only types from ${path}.` }],
          })),
      },
    ],
    bundle: true,
    format: 'iife',
    target: 'esnext',
    write: false,
    logLevel: 'silent',
  });
  return outputFiles[0].text;
}

/** The script that must run before any of a page's own. It leaves an app's inner frames alone. */
export async function probeScript(options: ProbeNeeds | ProbeOptions): Promise<string> {
  bundled ??= bundleProbes();
  const code = await bundled;
  return `if (window === window.top) { const probeOptions = JSON.parse(${JSON.stringify(JSON.stringify(options))});\n${code}}`;
}

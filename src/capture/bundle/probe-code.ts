import { join } from 'node:path';
import { build } from 'esbuild';
import { SOURCE_ROOT } from './packages.ts';

/** The build replaces this module with its result. */
export async function probeCode(): Promise<string> {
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

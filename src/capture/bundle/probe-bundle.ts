import { join } from 'node:path';
import { build } from 'esbuild';
import type { ProbeNeeds, ProbeOptions } from '../../model/protocol/probe.ts';
import { SOURCE_ROOT } from './packages.ts';
import { topologiesLoader } from './topologies-bundle.ts';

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
  const plan = 'plan' in options ? options.plan : undefined;
  const isAppRival = plan?.source.kind === 'url' && plan.topologyPlan.kind !== 'as-authored';
  const declared = {
    probeOptions: `JSON.parse(${JSON.stringify(JSON.stringify(options))})`,
    shadowSettings: plan?.shadowSettings,
    loadTopologies: isAppRival ? await topologiesLoader(plan.threePath) : undefined,
  };
  const declarations = Object.entries(declared).map(([name, value]) => `const ${name} = ${value};`);
  return `if (window === window.top) { ${declarations.join('\n')}\n${code}}`;
}

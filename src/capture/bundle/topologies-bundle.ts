import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { build, type Plugin } from 'esbuild';
import { OLDEST_FOR_SHADOW_NODES, OLDEST_REVISIONS } from '../../model/config/renderers.ts';
import { CaptureProblem } from '../step.ts';
import { revisionIn, SOURCE_ROOT, threeFolderFor } from './packages.ts';
import { NODE_TOPOLOGIES, oneThree, withoutTopologies } from './plugins.ts';

/** The renderer tells nodes, textures and materials apart by their ids, so those of a second copy must not repeat the app's. */
const apartFromApp: Plugin = {
  name: 'second-three',
  setup: ({ onLoad }) =>
    onLoad({ filter: /three\.(core|webgpu|module)\.js$/ }, async ({ path }) => ({
      contents: (await readFile(path, 'utf8'))
        .replace(/^(let _\w*[iI]d[\w$]*) = 0;/gm, '$1 = 1e8;')
        .replace(/\b(window\.__THREE__|__THREE_DEVTOOLS__)\b/g, (name) => `globalThis.__unused${name.slice(-6)}`),
    })),
};

const loaders = new Map<string, Promise<string>>();

async function bundle(threeFolder: string): Promise<string> {
  const revision = revisionIn(threeFolder) ?? 0;
  if (revision < OLDEST_REVISIONS.webgl) {
    const message = `Topologies need three r${OLDEST_REVISIONS.webgl} or later, and r${revision} is installed.`;
    throw new CaptureProblem({ kind: 'unsupported', message });
  }
  const hasNodes = revision >= OLDEST_FOR_SHADOW_NODES;
  const standIns = new Map(hasNodes ? [] : [['three/webgpu', "export * from 'three';"]]);
  const { outputFiles } = await build({
    entryPoints: [join(SOURCE_ROOT, 'page/topologies/for-app.ts')],
    plugins: [apartFromApp, withoutTopologies(hasNodes ? [] : NODE_TOPOLOGIES), oneThree(threeFolder, { standIns })],
    bundle: true,
    format: 'iife',
    globalName: 'topologies',
    target: 'esnext',
    minifyWhitespace: true,
    write: false,
    logLevel: 'silent',
  });
  return `() => { ${outputFiles[0].text}; return topologies; }`;
}

/**
 * The text of a function that gives the topologies to a running app. A bundled app keeps its three to itself, so they
 * come with a second copy: the project's, which is the one that the app was built from.
 */
export function topologiesLoader(
  threeFolder = threeFolderFor(join(process.cwd(), 'app.js')) as string,
): Promise<string> {
  const loader = loaders.get(threeFolder) ?? bundle(threeFolder);
  loaders.set(threeFolder, loader);
  return loader;
}

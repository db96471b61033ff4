import { isUtf8 } from 'node:buffer';
import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { dirname, extname, join, resolve } from 'node:path';
import type { Loader, Plugin } from 'esbuild';
import { notUtf8 } from '../../store/input-file.ts';
import { urlOfFile } from '../server.ts';
import { isUsersFile, SOURCE_ROOT } from './packages.ts';
import { THREE_ENTRIES, THREE_URL, type ThreeBundle } from './three-bundle.ts';
import { refusedMeta } from './vite/refuse-forms.ts';

const ENTRIES: Record<string, string> = { ...THREE_ENTRIES, 'three/addons': 'examples/jsm/Addons.js' };
const OPTIONAL = 'shadowcheck:optional/';
const ASSET =
  /\.(png|jpe?g|webp|avif|gif|svg|ktx2|basis|hdr|exr|glb|gltf|bin|drc|fbx|obj|mtl|ply|stl|wasm|cube|3dl|mp4|webm|ttf|woff2?)$|\?url$/i;

/** Every import of three, from any package, gets the one copy in `threeFolder`. */
export function oneThree(threeFolder: string, { standIns }: Pick<ThreeBundle, 'standIns'>): Plugin {
  const fileOf = (specifier: string): string | undefined => {
    const inner =
      ENTRIES[specifier] ?? specifier.replace('three/addons/', 'three/examples/jsm/').slice('three/'.length);
    return [inner, `${inner}.js`].map((path) => join(threeFolder, path)).find(existsSync);
  };
  return {
    name: 'one-three',
    setup(build) {
      build.onResolve({ filter: /^three(\/|$)/ }, ({ path, importer }) => {
        const entry = [...standIns.keys()].find((name) => name === path || `three/${ENTRIES[name]}` === path);
        if (entry) return { path: entry, namespace: 'three' };
        // The harness reaches for TSL only under a renderer that has it.
        if (path === 'three/tsl' && standIns.size > 0 && importer.startsWith(SOURCE_ROOT))
          return { path, namespace: 'absent' };
        const file = fileOf(path);
        return file ? { path: file } : { errors: [{ text: `"${path}" is not in the three at ${threeFolder}` }] };
      });
      build.onLoad({ filter: /^/, namespace: 'three' }, ({ path }) => ({ contents: standIns.get(path) }));
      // Some addons reach an entry by its relative path.
      build.onLoad({ filter: /three\.\w+\.js$/, namespace: 'file' }, ({ path }) => {
        const entry = [...standIns.keys()].find((name) => join(threeFolder, ENTRIES[name]) === path);
        return entry ? { contents: `export * from '${entry}';` } : undefined;
      });
      build.onResolve({ filter: new RegExp(`^${THREE_URL}`) }, () => ({ external: true }));
      // An addon that only later revisions have is an empty module on the others.
      build.onResolve({ filter: new RegExp(`^${OPTIONAL}`) }, ({ path }) => {
        const file = fileOf(path.slice(OPTIONAL.length));
        return file ? { path: file } : { path, namespace: 'absent' };
      });
      build.onLoad({ filter: /^/, namespace: 'absent' }, () => ({ contents: 'module.exports = {};' }));
    },
  };
}

/** The topologies' modules that need three's shadow nodes, and those that need `WebGLRenderer`. */
export const NODE_TOPOLOGIES = ['csm-node', 'sun-node', 'tile', 'clipmap', 'cascade-atlas', 'tsl-stacks'];
export const CLASSIC_TOPOLOGIES = ['csm-addon'];

/** Leaves out modules that import what this renderer or revision lacks. */
export const withoutTopologies = (modules: string[]): Plugin => ({
  name: 'without-topologies',
  setup: (build) =>
    build.onResolve({ filter: /^\.\// }, ({ path, importer }) => {
      const isLeftOut =
        dirname(importer) === join(SOURCE_ROOT, 'page/topologies') && modules.includes(path.slice(2, -3));
      return isLeftOut ? { path, namespace: 'absent' } : undefined;
    }),
});

/** Unlike a metafile, it also tells of the files of a build that fails. */
export const reportFiles = (onFile?: (file: string) => void): Plugin => ({
  name: 'report-files',
  setup: (build) => build.onLoad({ filter: /^/, namespace: 'file' }, ({ path }) => void onFile?.(path)),
});

export const ownPackage: Plugin = {
  name: 'shadowcheck',
  setup(build) {
    // In a page, the main entry point is its label helpers: the rest of it needs Node.
    build.onResolve({ filter: /^shadowcheck$/ }, () => ({ path: join(SOURCE_ROOT, 'model/config/helpers.ts') }));
    build.onResolve({ filter: /^shadowcheck\/follow$/ }, () => ({ path: join(SOURCE_ROOT, 'shadows/follow.ts') }));
    build.onResolve({ filter: /^shadowcheck\/shadows$/ }, () => ({ path: join(SOURCE_ROOT, 'shadows/index.ts') }));
  },
};

/** An imported asset is its URL, and `import.meta.url` is each file's own. Whatever they name joins `assets`. */
export function assetUrls(assets: Set<string>): Plugin {
  const urlExpression = (file: string): string => `(location.origin + ${JSON.stringify(urlOfFile(file))})`;
  return {
    name: 'asset-urls',
    setup(build) {
      build.onResolve({ filter: ASSET }, async ({ path, resolveDir, kind, pluginData }) => {
        if (pluginData) return undefined;
        const found = await build.resolve(path.replace(/\?url$/, ''), { resolveDir, kind, pluginData: true });
        return found.errors.length > 0 ? { errors: found.errors } : { path: found.path, namespace: 'asset' };
      });
      build.onLoad({ filter: /^/, namespace: 'asset' }, ({ path }) => {
        assets.add(path);
        return { contents: `export default ${urlExpression(path)};` };
      });
      build.onLoad({ filter: /\.m?[jt]sx?$/i, namespace: 'file' }, async ({ path }) => {
        const bytes = await readFile(path);
        if (isUsersFile(path) && !isUtf8(bytes)) return { errors: [{ text: notUtf8(path) }] };
        const source = bytes.toString();
        for (const [, , relative] of source.matchAll(/new URL\(\s*(['"`])([^'"`$]+)\1\s*,\s*import\.meta\.url/g)) {
          assets.add(resolve(dirname(path), relative));
        }
        const loader = extname(path).toLowerCase().replace(/^\.m?/, '') as Loader;
        // Packages ask for Vite's forms only to see whether they are there.
        const errors = isUsersFile(path) ? await refusedMeta(path, source, loader) : [];
        return { contents: source.replaceAll('import.meta.url', () => urlExpression(path)), loader, errors };
      });
    },
  };
}

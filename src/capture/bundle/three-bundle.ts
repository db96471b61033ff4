import { basename, join } from 'node:path';
import { build } from 'esbuild';

export const THREE_ENTRIES: Record<string, string> = {
  three: 'build/three.module.js',
  'three/webgpu': 'build/three.webgpu.js',
  'three/tsl': 'build/three.tsl.js',
};
export const THREE_URL = '/shadowcheck-three/';

export interface ThreeBundle {
  /** By URL path. */
  scripts: Record<string, string>;
  /** By an entry's file: a module that stands for it in a scene's bundle. It names each export, so a wrong import is a build error. */
  standIns: Map<string, string>;
}

const bundles = new Map<string, Promise<ThreeBundle>>();

async function bundle(threeFolder: string): Promise<ThreeBundle> {
  const alias = Object.fromEntries(Object.entries(THREE_ENTRIES).map(([name, file]) => [name, `./${file}`]));
  const { outputFiles, metafile } = await build({
    absWorkingDir: threeFolder,
    entryPoints: Object.values(THREE_ENTRIES),
    alias,
    bundle: true,
    splitting: true,
    format: 'esm',
    target: 'esnext',
    minifyWhitespace: true,
    outdir: 'out',
    metafile: true,
    write: false,
    logLevel: 'silent',
  });
  const urlOf = (path: string): string => THREE_URL + basename(path);
  const standIns = Object.entries(metafile.outputs).flatMap(([path, { entryPoint, exports }]): [string, string][] =>
    entryPoint ? [[join(threeFolder, entryPoint), `export { ${exports.join()} } from '${urlOf(path)}';`]] : [],
  );
  return {
    scripts: Object.fromEntries(outputFiles.map(({ path, text }) => [urlOf(path), text])),
    standIns: new Map(standIns),
  };
}

/** three is most of any scene's code, so it is bundled once and served beside each scene. */
export function bundleThree(threeFolder: string): Promise<ThreeBundle> {
  const bundled = bundles.get(threeFolder) ?? bundle(threeFolder);
  bundles.set(threeFolder, bundled);
  return bundled;
}

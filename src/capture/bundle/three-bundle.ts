import { basename } from 'node:path';
import { build } from 'esbuild';
import { OLDEST_REVISIONS } from '../../model/config/renderers.ts';
import { revisionIn } from './packages.ts';

export const THREE_ENTRIES: Record<string, string> = {
  three: 'build/three.module.js',
  'three/webgpu': 'build/three.webgpu.js',
  'three/tsl': 'build/three.tsl.js',
};
export const THREE_URL = '/shadowcheck-three/';

export interface ThreeBundle {
  /** By URL path. */
  scripts: Record<string, string>;
  /** By an entry's name, such as `three/tsl`: a module that stands for it in a scene's bundle. It names each export, so a wrong import is a build error. */
  standIns: Map<string, string>;
}

interface Entry {
  url: string;
  names: string[];
}

const exporting = ({ url, names }: Entry): string => `export { ${names.join()} } from '${url}';`;

const bundles = new Map<string, Promise<ThreeBundle>>();

/**
 * `three/webgpu` for `WebGLRenderer`: that renderer, and the classic material for each node material, so that a scene
 * which sets no node runs as it is written.
 */
function forWebGl(classic: Entry, nodes: Entry | undefined): string {
  const materials = classic.names.filter((name) => /^(Mesh|Line|Points|Sprite|Shadow).*Material$/.test(name));
  const swaps = [
    ['WebGLRenderer', 'WebGPURenderer'],
    ...materials.map((name) => [name, name.replace('Material', 'NodeMaterial')]),
  ];
  const names = [...classic.names, ...swaps.map((swap) => swap.join(' as '))];
  const taken = new Set([...classic.names, ...swaps.flat()]);
  const rest = nodes && exporting({ ...nodes, names: nodes.names.filter((name) => !taken.has(name)) });
  return exporting({ ...classic, names }) + (rest ?? '');
}

async function bundle(threeFolder: string, isWebGl: boolean): Promise<ThreeBundle> {
  const hasNodes = (revisionIn(threeFolder) ?? 0) >= OLDEST_REVISIONS.webgpu;
  const alias = Object.fromEntries(Object.entries(THREE_ENTRIES).map(([name, file]) => [name, `./${file}`]));
  const { outputFiles, metafile } = await build({
    absWorkingDir: threeFolder,
    entryPoints: hasNodes ? Object.values(THREE_ENTRIES) : [THREE_ENTRIES.three],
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
  const entries = new Map<string, Entry>();
  for (const [path, { entryPoint, exports }] of Object.entries(metafile.outputs)) {
    const name = Object.keys(THREE_ENTRIES).find((each) => THREE_ENTRIES[each] === entryPoint);
    if (name) entries.set(name, { url: urlOf(path), names: exports });
  }
  const standIns = new Map([...entries].map(([name, entry]) => [name, exporting(entry)]));
  if (isWebGl) standIns.set('three/webgpu', forWebGl(entries.get('three') as Entry, entries.get('three/webgpu')));
  return {
    scripts: Object.fromEntries(outputFiles.map(({ path, text }) => [urlOf(path), text])),
    standIns,
  };
}

/** three is most of any scene's code, so it is bundled once and served beside each scene. */
export function bundleThree(threeFolder: string, isWebGl: boolean): Promise<ThreeBundle> {
  const key = `${isWebGl} ${threeFolder}`;
  const bundled = bundles.get(key) ?? bundle(threeFolder, isWebGl);
  bundles.set(key, bundled);
  return bundled;
}

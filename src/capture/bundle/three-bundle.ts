import { readdir, readFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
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

/** Each of three's builds lists its exports in braces, at the start of a line. */
const exportsOf = (code: string): string[] =>
  [...code.matchAll(/^export \{([^}]*)\}/gm)].flatMap(([, list]) => list.match(/[\w$]+(?=\s*(,|$))/g) ?? []);

async function bundle(threeFolder: string, isWebGl: boolean): Promise<ThreeBundle> {
  const hasNodes = (revisionIn(threeFolder) ?? 0) >= OLDEST_REVISIONS.webgpu;
  const urlOf = (path: string): string => THREE_URL + basename(path);
  const files = (await readdir(join(threeFolder, 'build'))).filter((file) => /^three\.\w+\.js$/.test(file));
  const scripts: ThreeBundle['scripts'] = {};
  for (const file of files) {
    const code = await readFile(join(threeFolder, 'build', file), 'utf8');
    scripts[urlOf(file)] = code.replace(/^(import .* from )'three\/webgpu'/m, "$1'./three.webgpu.js'");
  }
  const entries = new Map<string, Entry>();
  for (const name of hasNodes ? Object.keys(THREE_ENTRIES) : ['three']) {
    const url = urlOf(THREE_ENTRIES[name]);
    entries.set(name, { url, names: exportsOf(scripts[url]) });
  }
  const standIns = new Map([...entries].map(([name, entry]) => [name, exporting(entry)]));
  if (isWebGl) standIns.set('three/webgpu', forWebGl(entries.get('three') as Entry, entries.get('three/webgpu')));
  return { scripts, standIns };
}

/** three is most of any scene's code, so its own builds are served beside each scene. */
export function bundleThree(threeFolder: string, isWebGl: boolean): Promise<ThreeBundle> {
  const key = `${isWebGl} ${threeFolder}`;
  const bundled = bundles.get(key) ?? bundle(threeFolder, isWebGl);
  bundles.set(key, bundled);
  return bundled;
}

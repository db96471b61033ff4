import type { Mesh, Object3D } from 'three/webgpu';
import { intercept } from '../runtime/intercept.ts';
import { materialsOf } from '../three/caster-state.ts';

const GLB_HEADER_BYTES = 20;

/** By file name: the names of its nodes and materials. */
const files = new Map<string, Set<string>>();

/** A GLB's JSON comes first, and the rest is not read. */
async function jsonOf(response: Response, isBinary: boolean): Promise<Record<string, { name?: string }[] | undefined>> {
  if (!isBinary) return response.json();
  const reader = (response.body as ReadableStream<Uint8Array<ArrayBuffer>>).getReader();
  let head = new Blob();
  const readTo = async (size: number): Promise<Blob> => {
    while (head.size < size) {
      const { value } = await reader.read();
      if (!value) throw new RangeError('The file is cut short.');
      head = new Blob([head, value]);
    }
    return head.slice(0, size);
  };
  const length = new DataView(await (await readTo(GLB_HEADER_BYTES)).arrayBuffer()).getUint32(12, true);
  const json = (await readTo(GLB_HEADER_BYTES + length)).slice(GLB_HEADER_BYTES);
  void reader.cancel();
  return JSON.parse(await json.text());
}

/** Call it before the page's scripts run. three keeps no trace of which file an object came from. */
export function watchGltfFiles(): void {
  intercept(globalThis, 'fetch', async (original, args) => {
    const response = await original(...args);
    const [file, extension] = /^[^?#]*?([^/?#]+\.(glb|gltf|vrm))(?:$|[?#])/i.exec(response.url)?.slice(1) ?? [];
    if (!file || !response.ok) return response;
    jsonOf(response.clone(), extension.toLowerCase() !== 'gltf')
      .then(({ nodes = [], materials = [] }) =>
        files.set(decodeURIComponent(file), new Set([...nodes, ...materials].flatMap(({ name }) => name || []))),
      )
      // A file that is damaged is for the app's own loader to report.
      .catch(() => {});
    return response;
  });
}

/** The one file that has the object's node and material. Components from gltfjsx keep only the material's name. */
export function gltfFileOf(object: Object3D): string | undefined {
  const node = object.userData?.name ?? object.parent?.userData?.name;
  const names = [node, materialsOf(object as Mesh)[0]?.name].filter(Boolean);
  const score = (known: Set<string>): number => names.filter((name) => known.has(name)).length;
  const best = Math.max(1, ...[...files.values()].map(score));
  const holders = [...files].filter(([, known]) => score(known) === best);
  return holders.length === 1 ? holders[0][0] : undefined;
}

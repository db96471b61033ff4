import type { GLTF, GLTFParser } from 'three/addons/loaders/GLTFLoader.js';
import type { Box3 } from 'three/webgpu';
import { LIMITS } from '../../../model/config/limits.ts';
import { formatNumber } from '../../../model/result/format-amount.ts';
import { PageProblem } from '../../runtime/page-problem.ts';

const GLB_HEADER_BYTES = 12;
/** The first chunk, which is the JSON, begins with its length and its type. */
const GLB_JSON_OFFSET = GLB_HEADER_BYTES + 8;

interface NodeJson {
  name?: string;
  children?: number[];
  extensions?: { EXT_mesh_gpu_instancing?: { attributes?: Record<string, number> } };
}

function refuse(message: string, hint?: string): never {
  throw new PageProblem('scene', message, hint);
}

/** The loader's own errors for a truncated file speak of JSON syntax and array lengths, and it garbles other encodings. */
export function refuseUnreadableFile(bytes: ArrayBuffer, name: string): void {
  if (bytes.byteLength < GLB_JSON_OFFSET) refuse(`${name} is truncated: it has only ${bytes.byteLength} bytes.`);
  const header = new DataView(bytes);
  const isBinary = new TextDecoder().decode(bytes.slice(0, 4)) === 'glTF';
  const declared = isBinary ? header.getUint32(8, true) : 0;
  if (bytes.byteLength < declared) refuse(`${name} is truncated: it has ${bytes.byteLength} of its ${declared} bytes.`);
  const json = isBinary
    ? bytes.slice(GLB_JSON_OFFSET, GLB_JSON_OFFSET + header.getUint32(GLB_HEADER_BYTES, true))
    : bytes;
  try {
    new TextDecoder('utf-8', { fatal: true }).decode(json);
  } catch {
    refuse(`${name} is not glTF in UTF-8.`, 'Save it as UTF-8, or export it again.');
  }
}

/** The loader only warns of these, and then shows something else than the file means. */
function refuseUnknownExtensions({ json, plugins, extensions }: GLTFParser, name: string): void {
  const known = { ...plugins, ...extensions };
  const unknown = ((json.extensionsRequired ?? []) as string[]).filter((each) => !Object.hasOwn(known, each));
  if (unknown.length === 0) return;
  const hint = 'Export the model without it, or load it in a scene module with a plugin for GLTFLoader.';
  refuse(`${name} requires ${unknown.join(', ')}, which three's GLTFLoader cannot read.`, hint);
}

function refuseBrokenTree(nodes: NodeJson[], name: string): void {
  const heights = new Map<number, number>();
  const ancestors: number[] = [];
  const tooDeep = `${name} nests its nodes more than ${LIMITS.modelDepth} deep, which is the limit.`;

  function heightOf(index: number): number {
    const known = heights.get(index);
    if (known) return known;
    if (ancestors.includes(index)) {
      const cycle = [...ancestors.slice(ancestors.indexOf(index)), index].map((at) => nodes[at].name ?? `node ${at}`);
      refuse(`The nodes of ${name} form a cycle: ${cycle.join(' -> ')}.`, 'Take one of them out of its `children`.');
    }
    if (ancestors.push(index) > LIMITS.modelDepth) refuse(tooDeep);
    const height = 1 + (nodes[index]?.children ?? []).reduce((most, child) => Math.max(most, heightOf(child)), 0);
    ancestors.pop();
    heights.set(index, height);
    return height > LIMITS.modelDepth ? refuse(tooDeep) : height;
  }

  for (const index of nodes.keys()) heightOf(index);
}

/** An accessor with no buffer is all zeros, so a file of a few bytes can ask for any number. */
function refuseTooManyInstances(nodes: NodeJson[], accessors: { count: number }[], name: string): void {
  const total = nodes.reduce((sum, { extensions }) => {
    const [accessor] = Object.values(extensions?.EXT_mesh_gpu_instancing?.attributes ?? {});
    return sum + (accessors[accessor]?.count ?? 0);
  }, 0);
  if (total <= LIMITS.modelInstances) return;
  const message = `${name} has ${formatNumber(total)} instances; the limit is ${formatNumber(LIMITS.modelInstances)}.`;
  refuse(message, 'Check a part of the model.');
}

/** Before the loader builds anything. */
export function refuseContents(parser: GLTFParser, name: string): void {
  const { nodes = [], accessors = [] } = parser.json;
  refuseUnknownExtensions(parser, name);
  refuseBrokenTree(nodes, name);
  refuseTooManyInstances(nodes, accessors, name);
}

/** The loader only logs a texture that fails, and a cut-out without its texture casts the wrong shape. */
export async function refuseMissingTextures({ parser }: GLTF, name: string): Promise<void> {
  const textures: { source?: number; extensions?: Record<string, { source?: number }> }[] = parser.json.textures ?? [];
  for (const [index, texture] of textures.entries()) {
    const source = Object.values(texture.extensions ?? {})[0]?.source ?? texture.source;
    if (source === undefined || (await parser.getDependency('texture', index))) continue;
    const uri: string | undefined = parser.json.images[source].uri;
    const image = uri && !uri.startsWith('data:') ? uri : `its embedded image ${source}`;
    refuse(`${name} needs the texture ${image}, which is missing or cannot be decoded.`);
  }
}

/** The view, the ground and the shadow camera are all derived from the model's size. */
export function refuseUnusableBounds({ min, max }: Box3, name: string): void {
  const hint = 'Correct the scale or position of its nodes, and export it again.';
  const reach = Math.max(...[...min, ...max].map(Math.abs));
  if (!Number.isFinite(reach)) refuse(`${name} has no vertices, or some that are NaN or infinite.`, hint);
  if (reach > LIMITS.modelReach) {
    const [far, limit] = [reach, LIMITS.modelReach].map((length) => length.toExponential(0));
    refuse(`${name} reaches ${far} units from the origin; the limit is ${limit}.`, hint);
  }
  if (min.distanceTo(max) < 1 / LIMITS.modelReach)
    refuse(`${name} has no extent: its vertices lie at one point.`, hint);
}

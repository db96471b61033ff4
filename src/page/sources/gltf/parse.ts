import { MeshoptDecoder } from 'three/addons/libs/meshopt_decoder.module.js';
import { DRACOLoader } from 'three/addons/loaders/DRACOLoader.js';
import { type GLTF, GLTFLoader, type GLTFParser } from 'three/addons/loaders/GLTFLoader.js';
import { KTX2Loader } from 'three/addons/loaders/KTX2Loader.js';
import { LoaderUtils, LoadingManager, type WebGPURenderer } from 'three/webgpu';
import { PageProblem } from '../../runtime/page-problem.ts';

const DECODERS = '/three/examples/jsm/libs/';
const GLB_HEADER_BYTES = 12;

const fileName = (url: string): string => decodeURIComponent(url.slice(url.lastIndexOf('/') + 1));

/** The loader's own errors for a truncated file speak of JSON syntax and array lengths, not of the cause. */
function refuseTruncatedFile(bytes: ArrayBuffer, name: string): void {
  if (bytes.byteLength < GLB_HEADER_BYTES) {
    throw new PageProblem('scene', `${name} is truncated: it has only ${bytes.byteLength} bytes.`);
  }
  const isBinary = new TextDecoder().decode(bytes.slice(0, 4)) === 'glTF';
  const declared = isBinary ? new DataView(bytes).getUint32(8, true) : 0;
  if (bytes.byteLength < declared) {
    throw new PageProblem('scene', `${name} is truncated: it has ${bytes.byteLength} of its ${declared} bytes.`);
  }
}

interface MaterialJson {
  pbrMetallicRoughness?: object;
  extensions?: {
    KHR_materials_pbrSpecularGlossiness?: { diffuseFactor?: number[]; diffuseTexture?: object };
  };
}

/** three no longer reads specular-glossiness materials. Their diffuse term carries the colour and the cut-out. */
const diffuseOfSpecularGlossiness = (parser: GLTFParser) => ({
  name: 'KHR_materials_pbrSpecularGlossiness',
  async beforeRoot() {
    for (const material of (parser.json.materials ?? []) as MaterialJson[]) {
      const legacy = material.extensions?.KHR_materials_pbrSpecularGlossiness;
      if (!legacy) continue;
      material.pbrMetallicRoughness = {
        baseColorFactor: legacy.diffuseFactor,
        baseColorTexture: legacy.diffuseTexture,
        metallicFactor: 0,
      };
    }
  },
});

/** The loader only warns of these, and then shows something else than the file means. */
const refuseUnknownExtensions = (name: string) => (parser: GLTFParser) => ({
  name: 'required extensions',
  async beforeRoot() {
    const known = { ...parser.plugins, ...parser.extensions };
    const unknown = ((parser.json.extensionsRequired ?? []) as string[]).filter((each) => !Object.hasOwn(known, each));
    if (unknown.length === 0) return;
    const hint = 'Export the model without it, or load it in a scene module with a plugin for GLTFLoader.';
    throw new PageProblem(
      'scene',
      `${name} requires ${unknown.join(', ')}, which three's GLTFLoader cannot read.`,
      hint,
    );
  },
});

/** The loader only logs a texture that fails, and a cut-out without its texture casts the wrong shape. */
async function refuseMissingTextures({ parser }: GLTF, name: string): Promise<void> {
  const textures: { source?: number; extensions?: Record<string, { source?: number }> }[] = parser.json.textures ?? [];
  for (const [index, texture] of textures.entries()) {
    const source = Object.values(texture.extensions ?? {})[0]?.source ?? texture.source;
    if (source === undefined || (await parser.getDependency('texture', index))) continue;
    const uri: string | undefined = parser.json.images[source].uri;
    const image = uri && !uri.startsWith('data:') ? uri : `its embedded image ${source}`;
    throw new PageProblem('scene', `${name} needs the texture ${image}, which is missing or cannot be decoded.`);
  }
}

/** Reads a `.gltf` or `.glb` with everything that it refers to. */
export async function parseGltf(url: string, renderer: WebGPURenderer): Promise<GLTF> {
  const name = fileName(url);
  const response = await fetch(url);
  if (!response.ok) throw new PageProblem('scene', `${name} could not be read (HTTP ${response.status}).`);
  const bytes = await response.arrayBuffer();
  refuseTruncatedFile(bytes, name);

  const manager = new LoadingManager();
  const draco = new DRACOLoader(manager).setDecoderPath(`${DECODERS}draco/gltf/`);
  const ktx2 = new KTX2Loader(manager).setTranscoderPath(`${DECODERS}basis/`).detectSupport(renderer);
  const loader = new GLTFLoader(manager).setDRACOLoader(draco).setKTX2Loader(ktx2).setMeshoptDecoder(MeshoptDecoder);
  try {
    const gltf = await loader
      .register(diffuseOfSpecularGlossiness)
      .register(refuseUnknownExtensions(name))
      .parseAsync(bytes, LoaderUtils.extractUrlBase(url));
    await refuseMissingTextures(gltf, name);
    return gltf;
  } catch (error) {
    if (error instanceof PageProblem) throw error;
    const cause = (error as Error).message?.replace('THREE.GLTFLoader: ', '') ?? JSON.stringify(error);
    throw new PageProblem('scene', `${name} is not a complete glTF 2 file: ${cause}`);
  } finally {
    draco.dispose();
    ktx2.dispose();
  }
}

import { MeshoptDecoder } from 'three/addons/libs/meshopt_decoder.module.js';
import { DRACOLoader } from 'three/addons/loaders/DRACOLoader.js';
import { type GLTF, GLTFLoader, type GLTFParser } from 'three/addons/loaders/GLTFLoader.js';
import { KTX2Loader } from 'three/addons/loaders/KTX2Loader.js';
import { LoaderUtils, LoadingManager, type WebGPURenderer } from 'three/webgpu';
import { PageProblem } from '../../runtime/page-problem.ts';
import { refuseContents, refuseMissingTextures, refuseUnreadableFile } from './refusals.ts';

const DECODERS = '/three/examples/jsm/libs/';

export const fileName = (url: string): string => decodeURIComponent(url.slice(url.lastIndexOf('/') + 1));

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

/** Reads a `.gltf` or `.glb` with everything that it refers to. */
export async function parseGltf(url: string, renderer: WebGPURenderer): Promise<GLTF> {
  const name = fileName(url);
  const response = await fetch(url);
  if (!response.ok) throw new PageProblem('scene', `${name} could not be read (HTTP ${response.status}).`);
  const bytes = await response.arrayBuffer();
  refuseUnreadableFile(bytes, name);

  const manager = new LoadingManager();
  const draco = new DRACOLoader(manager).setDecoderPath(`${DECODERS}draco/gltf/`);
  const ktx2 = new KTX2Loader(manager).setTranscoderPath(`${DECODERS}basis/`).detectSupport(renderer);
  const loader = new GLTFLoader(manager).setDRACOLoader(draco).setKTX2Loader(ktx2).setMeshoptDecoder(MeshoptDecoder);
  try {
    const gltf = await loader
      .register(diffuseOfSpecularGlossiness)
      .register((parser) => ({ name: 'refusals', beforeRoot: async () => refuseContents(parser, name) }))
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

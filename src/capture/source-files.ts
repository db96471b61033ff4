import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import type { CasePlan } from '../model/config/plan.ts';
import { isUsersFile, threeFolderFor } from './bundle/packages.ts';
import { bundleScene } from './bundle/scene-bundle.ts';

const GLB_JSON_OFFSET = 20;

/** The buffers and textures that a model keeps in files of their own. */
async function filesOfModel(model: string): Promise<string[]> {
  const bytes = await readFile(model);
  const json = /\.glb$/i.test(model)
    ? bytes.subarray(GLB_JSON_OFFSET, GLB_JSON_OFFSET + bytes.readUInt32LE(12))
    : bytes;
  const { buffers = [], images = [] }: Record<string, { uri?: string }[]> = JSON.parse(new TextDecoder().decode(json));
  const urls = [...buffers, ...images].flatMap(({ uri }) => (uri ? new URL(uri, pathToFileURL(model)) : []));
  return urls.filter(({ protocol }) => protocol === 'file:').map((url) => fileURLToPath(url));
}

/** What a case is built from, as far as that is known without running it: the user's files, and three's manifest. */
export async function sourceFiles(plan: CasePlan): Promise<string[]> {
  const { source } = plan;
  if (source.kind === 'url') return [];
  const files = [source.path];
  // A scene that does not compile, or a broken model, is for its capture to report.
  const bundle = await bundleScene(plan, source, (file) => files.push(file)).catch(() => null);
  const three = plan.threePath ?? threeFolderFor(source.path);
  const own = [...files, ...(bundle?.assets ?? [])].filter(isUsersFile);
  const models = own.filter((file) => /\.(gltf|glb)$/i.test(file));
  const parts = await Promise.all(models.map((model) => filesOfModel(model).catch(() => [])));
  return [...own, ...parts.flat(), ...(three ? [join(three, 'package.json')] : [])];
}

import { extname, resolve } from 'node:path';
import type { SourcePlan } from '../../model/config/plan.ts';

const KINDS = new Map<string, 'gltf' | 'module'>([
  ...['.glb', '.gltf'].map((extension) => [extension, 'gltf'] as const),
  ...['.js', '.mjs', '.ts', '.mts', '.jsx', '.tsx'].map((extension) => [extension, 'module'] as const),
]);

export const SOURCE_FORMS = 'a .glb or .gltf file, a .js or .ts scene module, or an http(s) URL';

/** What a scene's `source` or an argument names; null if it has none of the forms. */
export function parseSource(text: string, directory: string): SourcePlan | null {
  if (/^https?:\/\//i.test(text)) return URL.canParse(text) ? { kind: 'url', url: text } : null;
  const kind = KINDS.get(extname(text).toLowerCase());
  return kind ? { kind, path: resolve(directory, text) } : null;
}

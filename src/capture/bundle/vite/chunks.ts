import { posix } from 'node:path';
import { fileURLToPath } from 'node:url';
import { originalPositionFor, TraceMap } from '@jridgewell/trace-mapping';
import type { Location, Plugin } from 'esbuild';
import { shownPath } from '../../../store/input-file.ts';
import type { ViteOutput } from './messages.ts';

const NAMESPACE = 'vite';

/** An import of a module that Vite has built gets Vite's code. */
export const viteChunks = ({ entries, chunks }: ViteOutput): Plugin => ({
  name: 'vite-chunks',
  setup(build) {
    build.onResolve({ filter: /^/ }, ({ path, namespace }) => {
      const name = namespace === NAMESPACE && path.startsWith('.') ? posix.normalize(path) : entries[path];
      return Object.hasOwn(chunks, name) ? { path: name, namespace: NAMESPACE } : undefined;
    });
    build.onLoad({ filter: /^/, namespace: NAMESPACE }, ({ path }) => {
      const { code, map } = chunks[path];
      return {
        contents: `${code}\n//# sourceMappingURL=data:application/json;base64,${Buffer.from(map).toString('base64')}`,
      };
    });
  },
});

/** Where the user wrote what esbuild found at a place in a chunk. Any other place is as it was. */
export function placeInSource(
  output: ViteOutput | undefined,
  place: Location,
): Pick<Location, 'file' | 'line' | 'column'> | null {
  const chunk = place.file.startsWith(`${NAMESPACE}:`) && output?.chunks[place.file.slice(NAMESPACE.length + 1)];
  if (!chunk) return place;
  const { source, line, column } = originalPositionFor(new TraceMap(chunk.map), place);
  return source === null ? null : { file: shownPath(fileURLToPath(source)), line, column };
}

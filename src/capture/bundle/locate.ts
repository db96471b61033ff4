import { relative, resolve, sep } from 'node:path';
import { fileURLToPath } from 'node:url';
import { originalPositionFor, TraceMap } from '@jridgewell/trace-mapping';
import { SCENE_SCRIPT } from '../server.ts';
import { SOURCE_ROOT } from './packages.ts';
import type { SceneBundle } from './scene-bundle.ts';

const FRAME = new RegExp(`${SCENE_SCRIPT}:(\\d+):(\\d+)`, 'g');
const GENERATED = /^(<stdin>$|vite:)/;

/** Turns a stack into `file:line:column` places in the user's own code, innermost first. */
export function stackLocator({ sourceMap, threeFolder }: SceneBundle): (stack: string) => string[] {
  let map: TraceMap | undefined;
  return (stack) =>
    [...stack.matchAll(FRAME)].flatMap(([, line, column]) => {
      map ??= new TraceMap(sourceMap);
      const place = originalPositionFor(map, { line: Number(line), column: Number(column) - 1 });
      if (place.source === null || GENERATED.test(place.source)) return [];
      const file = place.source.startsWith('file:')
        ? fileURLToPath(place.source)
        : resolve(decodeURIComponent(place.source));
      if ([threeFolder, SOURCE_ROOT].some((folder) => file.startsWith(folder + sep))) return [];
      return `${relative('', file)}:${place.line}:${place.column + 1}`;
    });
}

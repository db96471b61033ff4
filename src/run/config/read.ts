import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { basename, extname, resolve } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import {
  findNodeAtLocation,
  getNodeValue,
  type Node,
  type ParseError,
  parseTree,
  printParseErrorCode,
  visit,
} from 'jsonc-parser';
import * as helpers from '../../model/config/helpers.ts';
import type { ConfigPath, ConfigSyntax } from '../../model/config/issues.ts';
import { LIMITS } from '../../model/config/limits.ts';
import { messageOf, UsageError } from '../../model/errors.ts';
import { assertSizeWithin, readText, shownPath } from '../../store/input-file.ts';
import { packagePath } from '../package.ts';

export interface ConfigFile {
  syntax: ConfigSyntax;
  /** Not yet validated. */
  data: unknown;
  /** `file:line:column` of a place in the config, or just the file where that is unknown. */
  locate(path: ConfigPath): string;
}

const DEFAULT_NAMES = ['ts', 'js', 'mjs', 'json'].map((extension) => `shadowcheck.config.${extension}`);
const SCRIPT_EXTENSIONS = ['.ts', '.mts', '.js', '.mjs'];
const JSON_EXTENSIONS = ['.json', '.jsonc'];

export const hasDefaultName = (file: string): boolean => DEFAULT_NAMES.includes(basename(file));

/** The config that `--config` names, else the one in the working directory, else null. */
export function findConfig(flag?: string): string | null {
  if (flag !== undefined) return resolve(flag);
  const found = DEFAULT_NAMES.filter((name) => existsSync(name));
  if (found.length > 1)
    throw new UsageError(`There are several configs: ${found.join(', ')}. Choose one with --config.`);
  return found[0] ? resolve(found[0]) : null;
}

/** JSON keeps the last of two equal keys, and zod skips `__proto__`: either would silently drop a scene or budgets. */
function droppedKey(node: Node): Node | undefined {
  const keys = node.type === 'object' ? (node.children ?? []).flatMap((property) => property.children?.[0] ?? []) : [];
  const seen = new Set(['__proto__']);
  return keys.find((key) => seen.size === seen.add(key.value).size) ?? node.children?.map(droppedKey).find(Boolean);
}

const tooDeep = (place: string): UsageError =>
  new UsageError(`${place}: the config is nested more than ${LIMITS.configDepth} deep, which is the limit.`);

/** Level by level, since recursion is what would overflow. An object that holds itself is too deep as well. */
function isTooDeep(data: unknown): boolean {
  let level = [data];
  for (let depth = 0; depth <= LIMITS.configDepth; depth++) {
    const objects = new Set(level.filter((value): value is object => typeof value === 'object' && value !== null));
    if (objects.size === 0) return false;
    level = [...objects].flatMap(Object.values);
  }
  return true;
}

function readJsonConfig(file: string, text: string): ConfigFile {
  const place = (offset: number): string => {
    const lines = text.slice(0, offset).split(/\r\n?|\n/);
    return `${shownPath(file)}:${lines.length}:${(lines.at(-1)?.length ?? 0) + 1}`;
  };
  let depth = 0;
  const enter = (offset: number): void => {
    if (++depth > LIMITS.configDepth) throw tooDeep(place(offset));
  };
  const leave = (): void => void depth--;
  visit(text, { onObjectBegin: enter, onArrayBegin: enter, onObjectEnd: leave, onArrayEnd: leave });

  const errors: ParseError[] = [];
  const root = parseTree(text, errors, { allowTrailingComma: true });
  if (!root || errors.length > 0) {
    const cause = printParseErrorCode(errors[0].error).replace(/(?<=.)[A-Z]/g, ' $&');
    throw new UsageError(`${place(errors[0].offset)}: this is not JSON: ${cause.toLowerCase()}.`);
  }
  const dropped = droppedKey(root);
  if (dropped) {
    const fault = dropped.value === '__proto__' ? 'is reserved. Rename it.' : 'appears twice. Keep one.';
    throw new UsageError(`${place(dropped.offset)}: the key "${dropped.value}" ${fault}`);
  }

  function locate(path: ConfigPath): string {
    const node = findNodeAtLocation(root as Node, path);
    return node ? place(node.offset) : locate(path.slice(0, -1));
  }
  return { syntax: 'json', data: getNodeValue(root), locate };
}

function scriptFailure(file: string, error: unknown): UsageError {
  const stack = (error instanceof Error && error.stack) || '';
  const position = stack.split(file.replaceAll('\\', '/'))[1]?.match(/^:\d+:\d+/)?.[0] ?? '';
  const cause = messageOf(error)
    .split('\n')[0]
    .trim()
    .replace(/.*Maximum call stack.*/, 'it is nested too deeply, or calls itself without end.');
  return new UsageError(`${shownPath(file)}${position}: the config could not be loaded: ${cause}`);
}

/** Node would exit in silence once nothing is left to wait for, or else wait for ever. */
async function settled<Result>(loading: Result): Promise<Result> {
  const done = new AbortController();
  const { signal } = done;
  const refuse = (when: string): never => {
    throw new Error(`a top-level \`await\` ${when}.`);
  };
  try {
    return await Promise.race([
      loading,
      once(process, 'beforeExit', { signal }).then(() => refuse('never settles')),
      setTimeout(LIMITS.configSeconds * 1000, null, { signal, ref: false }).then(() =>
        refuse(`did not settle in ${LIMITS.configSeconds} s`),
      ),
    ]);
  } finally {
    done.abort();
  }
}

async function readScriptConfig(file: string, text: string): Promise<ConfigFile> {
  const { createJiti } = await import('jiti');
  const jiti = createJiti(file, {
    moduleCache: false,
    interopDefault: false,
    virtualModules: { shadowcheck: helpers },
    alias: { 'shadowcheck/shadows': packagePath('dist/shadows/index.js') },
  });
  let exported: { default?: unknown };
  try {
    // Node's own loader would keep the first version of the file for the whole of a watch.
    const options = { filename: file, ext: extname(file).toLowerCase(), async: true, forceTranspile: true };
    exported = (await settled(jiti.evalModule(text, options))) as typeof exported;
  } catch (error) {
    throw scriptFailure(file, error);
  }
  if (exported.default === undefined) {
    throw new UsageError(
      `${shownPath(file)} has no default export. Write: export default defineConfig({ scenes: { … } })`,
    );
  }
  if (isTooDeep(exported.default)) throw tooDeep(shownPath(file));
  return { syntax: 'script', data: exported.default, locate: () => shownPath(file) };
}

export async function readConfig(file: string): Promise<ConfigFile> {
  const extension = extname(file).toLowerCase();
  if (![...SCRIPT_EXTENSIONS, ...JSON_EXTENSIONS].includes(extension)) {
    throw new UsageError(`${shownPath(file)} is not a config: its name must end in .ts, .js, .mjs or .json.`);
  }
  assertSizeWithin(file, LIMITS.configBytes);
  const text = readText(file);
  return JSON_EXTENSIONS.includes(extension) ? readJsonConfig(file, text) : readScriptConfig(file, text);
}

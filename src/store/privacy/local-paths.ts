import { homedir, tmpdir } from 'node:os';
import { dirname, sep } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { portablePath } from '../input-file.ts';

const PACKAGE_FOLDER = dirname(fileURLToPath(new URL('../../../package.json', import.meta.url)));
/** How a path comes in an address: from the scene server, from Vite's, or in a stack of Node's. */
const URL_START = String.raw`(?:(?:https?://[^\s/]+)?/(?:files|@fs)|file://)?`;

export const literally = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');

function foldersAbove(folder: string): string[] {
  return folder === dirname(folder) ? [] : [folder, ...foldersAbove(dirname(folder))];
}

/** Returns what rewrites the absolute paths in a text, which tell of the user's name and machine, as relative ones. */
export function pathShortener(cwd = process.cwd()): (text: string) => string {
  const folders = new Map([
    [homedir(), '~'],
    [tmpdir(), '(temp)'],
    [PACKAGE_FOLDER, '(shadowcheck)'],
    ...foldersAbove(cwd).map((folder) => [folder, portablePath(folder, cwd)] as const),
  ]);
  const standIns = new Map(
    [...folders]
      .filter(([folder]) => folder !== dirname(folder))
      .flatMap(([folder, standIn]) => [folder, pathToFileURL(folder).pathname].map((form) => [form, standIn] as const)),
  );
  const longestFirst = [...standIns.keys()].sort((a, b) => b.length - a.length).map(literally);
  const path = new RegExp(
    String.raw`(?<![\w./~)\]-])${URL_START}(${longestFirst.join('|')})(?:([/${literally(sep)}])|(?![\w-]|\.\w))`,
    'g',
  );
  return (text) =>
    text.replace(path, (_, folder: string, slash = '') => {
      const standIn = standIns.get(folder);
      return standIn ? standIn + slash : slash ? '' : '.';
    });
}

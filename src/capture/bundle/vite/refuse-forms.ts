import { type Loader, type PartialMessage, type Plugin, transform } from 'esbuild';
import { shownPath } from '../../../store/input-file.ts';

const META = /import\.meta\??\.(env|glob)\b/g;
const MARK = '__shadowcheck_needs_vite_';

const needsVite = (form: string): string =>
  `${form} is a form that only Vite builds, and the scene's package has no Vite: no vite.config, and no \`vite\` in its package.json.`;

/** esbuild would drop the query, and give the file as if it had none. A file's `?url` is what any asset's import gives. */
export const refuseQueries: Plugin = {
  name: 'refuse-queries',
  setup: (build) =>
    build.onResolve({ filter: /\?/ }, ({ path }) =>
      /^(https?|data):|\?url$/.test(path) ? undefined : { errors: [{ text: needsVite(`The query of "${path}"`) }] },
    ),
};

/** Outside Vite these are `undefined`, and a scene that has a default for them would be another scene. */
export async function refusedMeta(file: string, source: string, loader: Loader): Promise<PartialMessage[]> {
  const mentions = [...source.matchAll(META)];
  if (mentions.length === 0) return [];
  // Compiling tells code from comments and strings. A file that does not compile is for the build to report.
  const define = { 'import.meta.env': `${MARK}env`, 'import.meta.glob': `${MARK}glob` };
  const { code } = await transform(source, { loader, define }).catch(() => ({ code: '' }));
  const used = mentions.find(([, name]) => code.includes(MARK + name));
  if (!used) return [];
  const lines = source.slice(0, used.index).split('\n');
  const location = { file: shownPath(file), line: lines.length, column: lines.at(-1)?.length };
  return [{ text: needsVite(`import.meta.${used[1]}`), location }];
}

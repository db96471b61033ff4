import { basename, join } from 'node:path';
import { type BuildFailure, build, type Message } from 'esbuild';
import type { CasePlan } from '../../model/config/plan.ts';
import { TESTED_REVISIONS } from '../../model/config/revisions.ts';
import { SCENE_SCRIPT, urlOfFile } from '../server.ts';
import { CaptureProblem } from '../step.ts';
import { revisionIn, SOURCE_ROOT, threeFolderFor } from './packages.ts';
import { assetUrls, oneThree, ownPackage, reportFiles } from './plugins.ts';
import { bundleThree } from './three-bundle.ts';

export interface SceneBundle {
  /** By URL path: the scene's and three's. */
  scripts: Record<string, string>;
  /** Its sources are relative to the working directory. */
  sourceMap: string;
  threeFolder: string;
  /** Absolute paths of the assets that its modules name. */
  assets: string[];
}

export type FileSource = Extract<CasePlan['source'], { path: string }>;

const text = JSON.stringify;
const page = (path: string): string => text(join(SOURCE_ROOT, 'page', path));
const importFunction = (path: string, example: string): string =>
  `defaultFunction(await import(${text(path)}), ${text(basename(path))}, ${text(example)})`;

function entryCode({ kind, path }: FileSource, customModule: string | undefined): string {
  const scene =
    kind === 'gltf'
      ? `const { loadGltf } = await import(${page('sources/gltf/load.ts')});
         const source = { build: (context, log) => loadGltf(${text(urlOfFile(path))}, context, log) };`
      : `const factory = ${importFunction(path, 'export default function ({ renderer }) { return { scene, camera }; }')};
         const { rendererOptions } = { ...(await import(${text(path)})) };
         const source = { file: ${text(basename(path))}, rendererOptions, build: (context) => factory(context) };`;
  const attach = customModule && importFunction(customModule, 'export default function ({ light }) { … }');
  return `import { defaultFunction } from ${page('sources/module/exports.ts')};
    import { offerStage } from ${page('sources/module/module-stage.ts')};
    offerStage(async () => { ${scene} return { ...source, attachCustom: ${attach} }; });`;
}

function describe({ text: message, location }: Message): string {
  if (!location || location.file === '<stdin>') return message;
  return `${location.file}:${location.line}:${location.column + 1}: ${message}`;
}

function usableThree(folder: string | undefined): string {
  const revision = folder && revisionIn(folder);
  const { oldest } = TESTED_REVISIONS;
  if (folder && !(revision && revision < oldest)) return folder;
  const message = folder
    ? `The scene's three is r${revision}; shadowcheck needs r${oldest} or later.`
    : 'three is not installed.';
  throw new CaptureProblem({ kind: 'scene', message, hint: 'Run `npm install three@latest`.' });
}

/** The scene and the harness as one module, which imports one copy of three. */
export async function bundleScene(
  plan: CasePlan,
  source: FileSource,
  onFile?: (file: string) => void,
): Promise<SceneBundle> {
  const threeFolder = usableThree(plan.threePath ?? threeFolderFor(source.path));
  const assets = new Set<string>();
  try {
    const three = await bundleThree(threeFolder);
    const { outputFiles } = await build({
      stdin: { contents: entryCode(source, plan.topologyPlan.module), resolveDir: SOURCE_ROOT },
      plugins: [reportFiles(onFile), oneThree(threeFolder, three), ownPackage, assetUrls(assets)],
      loader: { '.wgsl': 'text', '.glsl': 'text', '.css': 'empty' },
      define: { 'process.env.NODE_ENV': '"production"', 'import.meta.env': '{"BASE_URL":"/"}' },
      bundle: true,
      format: 'esm',
      target: 'esnext',
      minifyWhitespace: true,
      outfile: 'scene.js',
      sourcemap: 'external',
      sourcesContent: false,
      write: false,
      logLevel: 'silent',
    });
    const output = (suffix: string): string => outputFiles.find(({ path }) => path.endsWith(suffix))?.text ?? '';
    return {
      scripts: { ...three.scripts, [SCENE_SCRIPT]: output('.js') },
      sourceMap: output('.map'),
      threeFolder,
      assets: [...assets],
    };
  } catch (error) {
    const { errors } = error as Partial<BuildFailure>;
    if (!errors) throw error;
    const hint = 'Correct that line, or install the package that it imports.';
    throw new CaptureProblem({ kind: 'scene', message: errors.slice(0, 5).map(describe).join('\n'), hint });
  }
}

import { basename, join } from 'node:path';
import { type BuildFailure, build, type Message } from 'esbuild';
import type { CasePlan } from '../../model/config/plan.ts';
import {
  OLDEST_REVISIONS,
  rendererOf,
  revisionObstacle,
  runsShadowNodes,
  topologyObstacle,
} from '../../model/config/renderers.ts';
import { assertReadable } from '../../store/input-file.ts';
import { SCENE_SCRIPT, urlOfFile } from '../server.ts';
import { CaptureProblem } from '../step.ts';
import { isUsersFile, revisionIn, SOURCE_ROOT, threeFolderFor } from './packages.ts';
import {
  assetUrls,
  CLASSIC_TOPOLOGIES,
  NODE_TOPOLOGIES,
  oneThree,
  ownPackage,
  reportFiles,
  withoutTopologies,
} from './plugins.ts';
import { bundleThree } from './three-bundle.ts';
import { buildWithVite } from './vite/build.ts';
import { placeInSource, viteChunks } from './vite/chunks.ts';
import type { ViteOutput } from './vite/messages.ts';
import { viteFolderOf } from './vite/project.ts';
import { refuseQueries } from './vite/refuse-forms.ts';

export interface SceneBundle {
  /** By URL path: the scene's and three's. */
  scripts: Record<string, string>;
  /** Its sources are relative to the working directory. */
  sourceMap: string;
  threeFolder: string;
  /** Absolute paths of the assets that its modules name. */
  assets: string[];
  /** Where the project has Vite. */
  vite?: ViteOutput;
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

function describe({ text: message, location }: Message, vite?: ViteOutput): string {
  const place = location && location.file !== '<stdin>' && placeInSource(vite, location);
  return place ? `${place.file}:${place.line}:${place.column + 1}: ${message}` : message;
}

/** Builds the scene and its topology's module, as far as they lie in one project that has Vite. */
async function buildOwnModules(
  plan: CasePlan,
  source: FileSource,
  onFile?: (file: string) => void,
): Promise<ViteOutput | undefined> {
  const modules = [source.kind === 'module' && source.path, plan.topologyPlan.module].filter(
    (file) => typeof file === 'string',
  );
  const folder = modules.map(viteFolderOf).find(Boolean);
  if (!folder) return undefined;
  const inputs: string[] = [];
  const own = [...new Set(modules.filter((file) => viteFolderOf(file) === folder))];
  const output = await buildWithVite(folder, { modules: own, mode: source.viteMode }, plan.timeoutSeconds, (file) => {
    inputs.push(file);
    onFile?.(file);
  });
  // Vite takes a Git LFS pointer for the asset.
  for (const file of inputs.filter(isUsersFile)) assertReadable(file);
  return output;
}

function usableThree(plan: CasePlan, source: FileSource): { threeFolder: string; revision: number } {
  const threeFolder = plan.threePath ?? threeFolderFor(source.path);
  const revision = (threeFolder ? revisionIn(threeFolder) : null) ?? Number.NaN;
  const tooOld = revisionObstacle(rendererOf(plan), revision);
  if (!threeFolder || tooOld) {
    const message = tooOld ? `The scene has ${tooOld}` : 'three is not installed.';
    const other = revision >= OLDEST_REVISIONS.webgl ? ', or use `--renderer webgl`' : '';
    throw new CaptureProblem({ kind: 'scene', message, hint: `Run \`npm install three@latest\`${other}.` });
  }
  const message = topologyObstacle(plan.topologyPlan.kind, rendererOf(plan), revision);
  if (message) throw new CaptureProblem({ kind: 'unsupported', message });
  return { threeFolder, revision };
}

/** The scene and the harness as one module, which imports one copy of three. */
export async function bundleScene(
  plan: CasePlan,
  source: FileSource,
  onFile?: (file: string) => void,
): Promise<SceneBundle> {
  const { threeFolder, revision } = usableThree(plan, source);
  const unfit = [
    ...(runsShadowNodes(rendererOf(plan), revision) ? [] : NODE_TOPOLOGIES),
    ...(plan.renderer === 'webgl' ? [] : CLASSIC_TOPOLOGIES),
  ];
  const assets = new Set<string>();
  const vite = await buildOwnModules(plan, source, onFile);
  try {
    const three = await bundleThree(threeFolder, plan.renderer === 'webgl');
    const { outputFiles } = await build({
      stdin: { contents: entryCode(source, plan.topologyPlan.module), resolveDir: SOURCE_ROOT },
      plugins: [
        ...(vite ? [viteChunks(vite)] : []),
        reportFiles(onFile),
        refuseQueries,
        withoutTopologies(unfit),
        oneThree(threeFolder, three),
        ownPackage,
        assetUrls(assets),
      ],
      loader: { '.wgsl': 'text', '.glsl': 'text', '.css': 'empty' },
      define: { 'process.env.NODE_ENV': '"production"' },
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
      sourceMap: output('.js.map'),
      threeFolder,
      assets: [...assets],
      vite,
    };
  } catch (error) {
    const { errors } = error as Partial<BuildFailure>;
    if (!errors) throw error;
    const hint = 'Correct that line, or install the package that it imports.';
    const causes = [...new Set(errors.map((each) => describe(each, vite)))];
    throw new CaptureProblem({ kind: 'scene', message: causes.slice(0, 5).join('\n'), hint });
  }
}

// The program that `buildWithVite` starts in the project's folder. It answers one request.
import { existsSync } from 'node:fs';
import { dirname, isAbsolute, join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { InlineConfig, Plugin, ResolvedConfig, Rollup } from 'vite';
import type { BuildError, BuildMessage, BuildRequest, ViteOutput } from './messages.ts';

/** Code of three's or ours, by name or by the path that an alias gives. With a query it is an asset, and Vite's. */
const SHARED =
  /^(?:.*\/node_modules\/(?=three\/))?(three(?:\/[^?]*\.js|\/[^?.]*)?|shadowcheck(?:\/shadows|\/follow)?)$/;
const REQUIRED = '\0shadowcheck-required:';

const send = (message: BuildMessage): void => void process.send?.(message);

function reportFile(id: string): void {
  const [file] = id.split('?');
  if (isAbsolute(file) && !file.includes('\0') && existsSync(file)) send({ read: resolve(file) });
}

/** The scene and the harness must share one three, which `--three` may choose. */
const leaveShared: Plugin = {
  name: 'shadowcheck:shared',
  enforce: 'pre',
  resolveId(id, _, { kind, custom }) {
    const name = SHARED.exec(id.replaceAll('\\', '/'))?.[1];
    if (!name) return null;
    // A page has no `require`, so a CommonJS package reaches it through a module.
    const isRequired = kind === 'require-call' || custom?.['node-resolve']?.isRequire;
    return isRequired ? REQUIRED + name : { id: name, external: true };
  },
  load(id) {
    reportFile(id);
    return id.startsWith(REQUIRED) ? `export * from ${JSON.stringify(id.slice(REQUIRED.length))};` : null;
  },
};

const entryName = (index: number): string => `shadowcheck-module-${index}`;

function outputOf(bundle: Rollup.OutputBundle, config: ResolvedConfig, { modules, outDir }: BuildRequest): ViteOutput {
  const { base, root, publicDir } = config;
  const entries = Object.fromEntries(modules.map((file, index) => [file, `${entryName(index)}.js`]));
  const output: ViteOutput = { entries, chunks: {}, assets: {}, base, root, publicDir };
  for (const [name, file] of Object.entries(bundle)) {
    if (file.type === 'chunk') {
      const { sources = [], mappings = '' } = file.map ?? {};
      const urls = sources.map((source) => pathToFileURL(resolve(outDir, dirname(name), source ?? '')).href);
      output.chunks[name] = {
        code: file.code,
        map: JSON.stringify({ version: 3, sources: urls, names: file.map?.names ?? [], mappings }),
      };
    } else output.assets[name] = file.source;
  }
  return output;
}

/** Vite 8 raises these only after the point at which we end the build. Until then it has them for external. */
function unresolvedImports(context: Rollup.PluginContext): BuildError[] {
  const isUnresolved = (id: string): boolean =>
    typeof context.getModuleInfo(id)?.code !== 'string' &&
    !SHARED.test(id) &&
    !URL.canParse(id) &&
    !id.startsWith('//');
  return [...context.getModuleIds()].flatMap((file) =>
    (context.getModuleInfo(file)?.importedIds ?? [])
      .filter(isUnresolved)
      .map((id) => ({ message: `${file} imports "${id}", which cannot be resolved.` })),
  );
}

/** Puts the modules in the place of the project's pages, and changes only what concerns the form of the output. */
function buildModules(request: BuildRequest): Plugin {
  let config: ResolvedConfig;
  return {
    name: 'shadowcheck:modules',
    enforce: 'post',
    config(own) {
      // The assets are on our server, not on a CDN.
      if (!own.base?.startsWith('/')) own.base = '/';
      if (own.experimental) own.experimental.renderBuiltUrl = undefined;
    },
    configResolved(resolved) {
      config = resolved;
      // Chrome has top-level await. What stands in for it leaves a module's exports unset until a promise resolves.
      for (const plugin of config.plugins) if (/top-level-await/.test(plugin.name)) plugin.generateBundle = undefined;
      const { envDir, mode, configFile, configFileDependencies } = config;
      const names = ['.env', '.env.local', `.env.${mode}`, `.env.${mode}.local`];
      const envFiles = envDir ? names.map((name) => join(envDir, name)) : [];
      for (const file of [configFile ?? '', ...configFileDependencies, ...envFiles]) reportFile(file);
    },
    options: (options) => ({
      ...options,
      input: Object.fromEntries(request.modules.map((file, index) => [entryName(index), file])),
      external: [],
      preserveEntrySignatures: 'strict',
    }),
    outputOptions: ({ assetFileNames, sanitizeFileName }) => ({
      assetFileNames,
      sanitizeFileName,
      dir: request.outDir,
      format: 'es',
      entryFileNames: '[name].js',
      chunkFileNames: '[name]-[hash].js',
      sourcemap: 'hidden',
    }),
    generateBundle: {
      order: 'post',
      handler(_, bundle) {
        const failed = unresolvedImports(this);
        send(failed.length > 0 ? { failed } : { built: outputOf(bundle, config, request) });
        // The build ends here. Later hooks are where plugins write, upload and deploy.
        return new Promise(() => {});
      },
    },
  };
}

type Failure = Rollup.RollupError & { text?: string; errors?: Failure[] };

function errorsOf(error: unknown): BuildError[] {
  const { errors, loc, id, text, message: own } = (error ?? {}) as Partial<Failure>;
  if (!loc && errors?.length) return errors.flatMap(errorsOf);
  const file = loc?.file ?? id;
  // Before Vite 8, the causes of a syntax error are esbuild's, which have a `text`.
  const message = errors?.[0]?.text ?? text ?? String(own ?? error);
  return [{ message, place: file && loc ? { file, line: loc.line, column: loc.column } : undefined }];
}

async function build(request: BuildRequest): Promise<void> {
  const loaded = await import(pathToFileURL(request.vite).href);
  await (loaded.default ?? loaded).build({
    mode: request.mode,
    logLevel: 'warn',
    plugins: [leaveShared, buildModules(request)],
    build: {
      outDir: request.outDir,
      write: false,
      lib: false,
      ssr: false,
      target: 'esnext',
      minify: false,
      sourcemap: 'hidden',
      // Nothing is to be preloaded, since the chunks are joined again.
      modulePreload: false,
      cssCodeSplit: false,
    },
  } satisfies InlineConfig);
}

process.on('disconnect', () => process.exit());
process.on('message', (request: BuildRequest) => build(request).catch((error) => send({ failed: errorsOf(error) })));

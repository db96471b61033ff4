import { execFile } from 'node:child_process';
import { mkdirSync, readdirSync, renameSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { build } from 'esbuild';
import { beforeAll, expect, test } from 'vitest';
import { project, ROOT, threeFolder, write } from './support/cli.ts';
import { read, TINY } from './support/tiny-project.ts';

const app = join(project(), 'mön projet');
const store = join(app, 'node_modules/.pnpm/shadowcheck/node_modules');
const installed = join(store, 'shadowcheck');

const execute = promisify(execFile);
const node = (...args) => execute(process.execPath, args, { cwd: app }).catch((failure) => failure);
const cli = (...args) => node('node_modules/shadowcheck/bin/shadowcheck.js', ...args);

function link(target, path) {
  mkdirSync(dirname(path), { recursive: true });
  symlinkSync(target, path, 'junction');
}

// pnpm's layout, made with no registry: the package sees the dependencies that it declares, and the project none.
beforeAll(async () => {
  mkdirSync(store, { recursive: true });
  await execute('npm', ['pack', '--ignore-scripts', ROOT], { cwd: store, shell: process.platform === 'win32' });
  await execute('tar', ['-xzf', readdirSync(store)[0]], { cwd: store });
  renameSync(join(store, 'package'), installed);
  const { dependencies } = JSON.parse(read(installed, 'package.json'));
  for (const name of Object.keys(dependencies)) link(join(ROOT, 'node_modules', name), join(store, name));
  for (const folder of [store, join(app, 'node_modules')]) link(threeFolder('188'), join(folder, 'three'));
  link(join(ROOT, 'node_modules/@types/three'), join(app, 'node_modules/@types/three'));
  link(installed, join(app, 'node_modules/shadowcheck'));
  write(app, 'package.json', { type: 'module' });
});

test("init, run, approve and the library's run() work from the tarball, on the project's three", async () => {
  expect((await cli('init')).stdout).toContain('created shadowcheck.config.ts');
  expect((await cli('run', ...TINY)).code).toBe(3);
  expect((await cli('approve')).stdout).toContain('1 case approved');
  write(
    app,
    'shadows.test.js',
    `import { run, UsageError } from 'shadowcheck';
    const { verdict, environment } = await run({ size: '160x90', frames: 2, check: ['golden', 'trace'] });
    const refusal = await run({ scenes: ['absent.glb'] }).catch((error) => error);
    console.log(verdict, environment.three, refusal instanceof UsageError);`,
  );
  expect(await node('shadows.test.js')).toEqual({ stdout: 'pass 188 true\n', stderr: '' });
});

test('both entry points have types', async () => {
  write(
    app,
    'typed.ts',
    `import { defineConfig, type Report, run } from 'shadowcheck';
    import { CascadeAtlasShadowNode, ClipmapShadowNode } from 'shadowcheck/shadows';
    import { DirectionalLight } from 'three/webgpu';
    const sun = new DirectionalLight();
    sun.shadow.shadowNode = new ClipmapShadowNode(sun, { distance: 500 });
    sun.shadow.shadowNode = new CascadeAtlasShadowNode(sun, { distance: 500 });
    export const report: Report = await run({ check: ['truth'] });
    // @ts-expect-error
    run({ check: ['truht'] });
    // @ts-expect-error
    defineConfig({ scenes: {}, target: { width: 640 } });
    // @ts-expect-error
    new ClipmapShadowNode(sun, { distance: 'far' });`,
  );
  const options = ['--noEmit', '--strict', '--skipLibCheck', '--module', 'nodenext', '--target', 'es2022'];
  expect((await node(join(ROOT, 'node_modules/typescript/bin/tsc'), ...options, 'typed.ts')).stdout).toBe('');
});

test('shadowcheck/shadows bundles with nothing but three', async () => {
  const { metafile } = await build({
    stdin: { contents: "export * from 'shadowcheck/shadows';", resolveDir: app },
    absWorkingDir: installed,
    external: ['three'],
    bundle: true,
    write: false,
    metafile: true,
  });
  expect(Object.keys(metafile.inputs).filter((input) => !input.startsWith('dist/shadows/'))).toEqual(['<stdin>']);
});

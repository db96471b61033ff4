import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { build } from 'esbuild';
import { beforeAll, expect, test } from 'vitest';
import { project, ROOT, write } from '../support/cli.ts';
import { installTarball } from '../support/install.ts';
import { TINY } from '../support/tiny-project.ts';

const app = join(project(), 'mön projet');
let installed = '';

const execute = promisify(execFile);
const node = (...args) => execute(process.execPath, args, { cwd: app }).catch((failure) => failure);
const cli = (...args) => node('node_modules/shadowcheck/bin/shadowcheck.js', ...args);

beforeAll(async () => {
  installed = await installTarball(app, '188', ['@types/three']);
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

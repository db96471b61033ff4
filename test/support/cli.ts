import { execFile } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { afterAll } from 'vitest';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));
export const REVISIONS = ['185', '186', '187', '188'];

export const fixture = (path) => join(ROOT, 'fixtures', path);
export const threeFolder = (revision) =>
  realpathSync(join(ROOT, 'node_modules', revision === '185' ? 'three' : `three-r${revision}`));

const folders = [];
afterAll(() => {
  for (const folder of folders.splice(0)) rmSync(folder, { recursive: true, force: true });
});

/** A user's project outside the checkout, removed after the test file. Objects are written as JSON. */
export function project(files = {}) {
  const folder = mkdtempSync(join(tmpdir(), 'shadowcheck-test-'));
  folders.push(folder);
  for (const [name, content] of Object.entries(files)) write(folder, name, content);
  return folder;
}

export function write(folder, name, content) {
  mkdirSync(dirname(join(folder, name)), { recursive: true });
  const isData = typeof content === 'string' || content instanceof Uint8Array;
  writeFileSync(join(folder, name), isData ? content : JSON.stringify(content));
}

/** A scene module that calls `exported(context, ...args)` of a fixture. */
export const sceneCalling = (path, exported, ...args) =>
  `import { ${exported} } from ${JSON.stringify(fixture(path))};
export default (context) => ${exported}(context, ...${JSON.stringify(args)});`;

/** Runs the built CLI in `cwd`. `report` is the report.json that it left in the default folder, if any. */
export function shadowcheck(cwd, args, env = {}) {
  return new Promise((resolve) => {
    const options = {
      cwd,
      maxBuffer: 2 ** 26,
      env: { ...process.env, GITHUB_STEP_SUMMARY: '', NO_COLOR: '1', ...env },
    };
    execFile(process.execPath, [join(ROOT, 'bin/shadowcheck.js'), ...args], options, (error, stdout, stderr) => {
      const file = join(cwd, 'reports/report.json');
      const report = existsSync(file) ? JSON.parse(readFileSync(file, 'utf8')) : null;
      resolve({ code: error?.code ?? 0, output: stdout + stderr, report });
    });
  });
}

export const caseOf = (report, scene) => report.cases.find((each) => each.scene === scene);
export const failuresOf = (result) => result.findings.filter(({ verdict }) => verdict === 'fail');

/** Runs scene modules, given by name as source text, in one browser. */
export async function runScenes(sources, args, config = {}) {
  const names = Object.keys(sources);
  const scenes = Object.fromEntries(names.map((name) => [name, { source: `./${name}.js` }]));
  const files = Object.fromEntries(names.map((name) => [`${name}.js`, sources[name]]));
  const folder = project({ ...files, 'shadowcheck.config.json': { scenes, ...config } });
  return { folder, ...(await shadowcheck(folder, ['run', ...args])) };
}

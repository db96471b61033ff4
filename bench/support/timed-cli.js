// Whole processes under a stopwatch, in a scratch project.
import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const inRepository = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));

export const scratch = mkdtempSync(join(tmpdir(), 'shadowcheck-bench-'));
process.on('exit', () => rmSync(scratch, { recursive: true, force: true }));

export function timedNode(args, cwd = scratch) {
  const start = performance.now();
  const { status, stdout, stderr } = spawnSync(process.execPath, args, { cwd, encoding: 'utf8', maxBuffer: 2 ** 28 });
  return { code: status, output: stdout + stderr, seconds: (performance.now() - start) / 1000 };
}

export function timedCli(args, cwd = scratch) {
  const result = timedNode([inRepository('bin/shadowcheck.js'), ...args], cwd);
  if (result.code === 2) throw new Error(result.output);
  return result;
}

export const lastReport = () => JSON.parse(readFileSync(join(scratch, 'reports/report.json'), 'utf8'));

/** Writes a scene module whose default export is `call`, an expression over `context` and the fixture's exports `it`. */
export function sceneFrom(name, fixture, call) {
  const source = `import * as it from ${JSON.stringify(inRepository(`fixtures/${fixture}`))};\nexport default (context) => ${call};`;
  writeFileSync(join(scratch, `${name}.js`), source);
  return `${name}.js`;
}

let runs = 0;

/** Runs scene modules, given by name as source text, and returns the report with each case's `folder` made absolute. */
export function runModules(modules, flags, env = {}) {
  const names = Object.keys(modules);
  if (names.length === 0) return { cases: [] };
  const project = join(scratch, `run-${++runs}`);
  mkdirSync(project);
  for (const name of names) writeFileSync(join(project, `${name}.js`), modules[name]);
  const scenes = Object.fromEntries(names.map((name) => [name, { source: `./${name}.js` }]));
  writeFileSync(join(project, 'shadowcheck.config.json'), JSON.stringify({ scenes }));
  const options = {
    cwd: project,
    env: { ...process.env, ...env },
    stdio: ['ignore', 'ignore', 'pipe'],
    maxBuffer: 2 ** 28,
  };
  const { stderr } = spawnSync(process.execPath, [inRepository('bin/shadowcheck.js'), 'run', ...flags], options);
  if (!existsSync(join(project, 'reports/report.json'))) throw new Error(String(stderr).slice(-2000));
  const report = JSON.parse(readFileSync(join(project, 'reports/report.json'), 'utf8'));
  return { ...report, cases: report.cases.map((each) => ({ ...each, folder: join(project, 'reports', each.folder) })) };
}

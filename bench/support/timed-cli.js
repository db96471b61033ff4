// Whole processes under a stopwatch, in a scratch project.
import { spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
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

import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, vi } from 'vitest';
import { project, ROOT } from './cli.ts';

const PATIENCE = { timeout: 300_000, interval: 100 };

function livingProcesses() {
  const table = execFileSync('ps', ['-A', '-ww', '-o', 'pid=,ppid=,stat=,args='], { encoding: 'utf8' });
  return [...table.matchAll(/^ *(\d+) +(\d+) +[^Z ]\S* +(.*)$/gm)].map(([, pid, parent, command]) => ({
    pid: Number(pid),
    parent: Number(parent),
    command,
  }));
}

const descendantsOf = (pid, all = livingProcesses()) =>
  all.filter(({ parent }) => parent === pid).flatMap((child) => [child, ...descendantsOf(child.pid, all)]);

/** Starts the built CLI, for tests that act on it while it runs. */
export function startShadowcheck(cwd, args) {
  const scratch = project();
  const env = { ...process.env, GITHUB_STEP_SUMMARY: '', NO_COLOR: '1', TMPDIR: scratch };
  const child = spawn(process.execPath, [join(ROOT, 'bin/shadowcheck.js'), ...args], { cwd, env });
  const closed = once(child, 'close');
  const seen = new Set();
  let output = '';
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (text) => (output += text));
  onTestFinished(async () => {
    child.kill();
    await closed;
  });
  return {
    kill: (signal) => child.kill(signal),
    /** The processes that it has started, parents first. */
    processes() {
      const found = descendantsOf(child.pid);
      for (const { pid } of found) seen.add(pid);
      return found;
    },
    /** Waits until it prints `text`, and returns what it has printed since the last such wait. */
    async printed(text) {
      await vi.waitUntil(() => output.includes(text) || child.exitCode !== null, PATIENCE);
      expect(output).toContain(text);
      const round = output;
      output = '';
      return round;
    },
    /** Waits until it has ended, and with it every process that `processes` saw. */
    async ended() {
      const [code] = await closed;
      await vi.waitUntil(() => livingProcesses().every(({ pid }) => !seen.has(pid)), PATIENCE);
      return { code, output, leftovers: readdirSync(scratch).filter((name) => /^(shadowcheck|puppeteer)/.test(name)) };
    },
  };
}

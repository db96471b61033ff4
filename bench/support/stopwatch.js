// Commands under a stopwatch that also follows their children.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { followTree } from './process-tree.js';
import { scratch } from './timed-cli.js';

/** `until(text)` waits for that to be printed, and `end()` for the exit. Each gives the cost since the last. */
export function startNode(args) {
  const child = spawn(process.execPath, args, { cwd: scratch, env: { ...process.env, NO_COLOR: '1' } });
  const usage = followTree(child);
  const closed = once(child, 'close');
  let output = '';
  let last = { atMs: performance.now(), cpuSeconds: 0, length: 0 };
  for (const stream of [child.stdout, child.stderr]) {
    stream.setEncoding('utf8').on('data', (text) => {
      output += text;
      child.emit('printed');
    });
  }
  function lap() {
    const [before, { cpuSeconds, treeMiB }] = [last, usage()];
    last = { atMs: performance.now(), cpuSeconds, length: output.length };
    return { seconds: (last.atMs - before.atMs) / 1000, cpuSeconds: cpuSeconds - before.cpuSeconds, treeMiB, output };
  }
  return {
    lap,
    interrupt: () => child.kill('SIGINT'),
    async until(text) {
      while (!output.includes(text, last.length)) {
        await Promise.race([once(child, 'printed'), closed]);
        if (child.exitCode !== null) throw new Error(output);
      }
      return lap();
    },
    async end() {
      const [code] = await closed;
      return { code, ...lap() };
    },
  };
}

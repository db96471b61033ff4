// The CPU time and memory of a process with all its descendants. Only Linux says; elsewhere they are NaN.
import { readdirSync, readFileSync } from 'node:fs';

const POLL_MS = 50;
const TICKS_PER_SECOND = 100;
const PAGES_PER_MIB = 256;

/** A process or thread can end at any moment. */
function unlessGone(read) {
  try {
    return read();
  } catch {
    return [];
  }
}

const words = (file) => unlessGone(() => readFileSync(file, 'utf8').replace(/.*\) /s, '').trim().split(' '));
const childrenOf = (pid) =>
  unlessGone(() => readdirSync(`/proc/${pid}/task`)).flatMap((task) => words(`/proc/${pid}/task/${task}/children`));
const treeOf = (pid) => [pid, ...childrenOf(pid).filter(Boolean).flatMap(treeOf)];

/** Chrome's processes are never waited for, so the system's own total leaves them out. Returns what reads the sums so far. */
export function followTree(child) {
  const ticks = new Map();
  let peakPages = 0;
  function poll() {
    const stats = treeOf(child.pid).map((pid) => [pid, words(`/proc/${pid}/stat`).map(Number)]);
    const living = stats.filter(([, stat]) => stat.length > 21);
    for (const [pid, stat] of living) ticks.set(pid, stat[11] + stat[12]);
    peakPages = Math.max(
      peakPages,
      living.reduce((sum, [, stat]) => sum + stat[21], 0),
    );
  }
  const timer = setInterval(poll, POLL_MS);
  child.on('exit', () => clearInterval(timer));
  return () => ({
    cpuSeconds: [...ticks.values()].reduce((sum, each) => sum + each, 0) / TICKS_PER_SECOND || Number.NaN,
    treeMiB: peakPages / PAGES_PER_MIB || Number.NaN,
  });
}

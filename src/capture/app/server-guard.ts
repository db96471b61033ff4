// Runs a command for as long as its own standard input is open. The pipe closes however shadowcheck ends, even by
// SIGKILL, so the server and its children never outlive it.
import { spawn, spawnSync } from 'node:child_process';
import { setTimeout as pause } from 'node:timers/promises';

const GRACE_MS = 3000;
const POLL_MS = 25;

const isWindows = process.platform === 'win32';
const server = spawn(process.argv[2], { shell: true, detached: !isWindows, stdio: ['ignore', 'inherit', 'inherit'] });

/** False once no process of the server's group is left. */
function signalGroup(signal: NodeJS.Signals | 0): boolean {
  try {
    return process.kill(-Number(server.pid), signal);
  } catch {
    return false;
  }
}

async function stop(exitCode: number): Promise<never> {
  if (isWindows) {
    spawnSync('taskkill', ['/pid', String(server.pid), '/T', '/F']);
  } else {
    signalGroup('SIGTERM');
    for (let ms = 0; ms < GRACE_MS && signalGroup(0); ms += POLL_MS) await pause(POLL_MS);
    signalGroup('SIGKILL');
  }
  process.exit(exitCode);
}

// A command that ends well may have left its server running in the background.
server.on('exit', (code) => code === 0 || stop(code ?? 1));
process.stdin.on('close', () => stop(0)).resume();
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => stop(0));

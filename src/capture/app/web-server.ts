import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { connect } from 'node:net';
import { delimiter, join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { stripVTControlCharacters } from 'node:util';
import type { AppPlan } from '../../model/config/plan.ts';
import { CaptureProblem } from '../step.ts';

type WebServer = NonNullable<AppPlan['webServer']>;
type Stop = () => Promise<void>;

const GUARD = fileURLToPath(new URL('server-guard.js', import.meta.url));
const POLL_MS = 100;
const CONNECT_MS = 2000;
const OUTPUT_CHARACTERS = 65_536;

async function isListening({ hostname, port, protocol }: URL): Promise<boolean> {
  const socket = connect(Number(port || (protocol === 'https:' ? 443 : 80)), hostname.replace(/[[\]]/g, ''));
  const connected = once(socket, 'connect', { signal: AbortSignal.timeout(CONNECT_MS) });
  return connected.then(Boolean, () => false).finally(() => socket.destroy());
}

async function start(server: WebServer, url: URL, timeoutSeconds: number): Promise<Stop> {
  const { command, cwd, reuseExistingServer } = server;
  const refusal = (what: string, hint: string, printed?: string): CaptureProblem =>
    new CaptureProblem({ kind: 'scene', message: `The \`webServer\` ${what}`, hint, printed });
  if (await isListening(url)) {
    if (reuseExistingServer) return async () => {};
    throw refusal(
      `was not started: something already listens at ${url.origin}, and it may be another app.`,
      'Stop it, or use another port. If it is this app, write `webServer: { command, reuseExistingServer: true }`.',
    );
  }
  if (!existsSync(cwd)) throw refusal(`is to run in ${cwd}, which does not exist.`, 'Correct its `cwd`.');

  // As under `npm run`, the project's own tools are on the path. A dev server must not open a browser.
  const env = { ...process.env, PATH: join(cwd, 'node_modules/.bin') + delimiter + process.env.PATH, BROWSER: 'none' };
  const guard = spawn(process.execPath, [GUARD, command], { cwd, env, detached: true, windowsHide: true });
  const exited = once(guard, 'exit');
  let output = '';
  const streams = [guard.stdout, guard.stderr];
  for (const stream of streams)
    stream.setEncoding('utf8').on('data', (text) => {
      output = (output + text).slice(-OUTPUT_CHARACTERS);
    });
  const stop = async (): Promise<void> => {
    guard.stdin.destroy();
    await exited;
    for (const stream of streams) stream.destroy();
  };

  const deadlineMs = performance.now() + timeoutSeconds * 1000;
  while (!(await isListening(url))) {
    const { exitCode } = guard;
    await pause(POLL_MS);
    if (exitCode === null && performance.now() < deadlineMs) continue;
    await stop();
    const printed = stripVTControlCharacters(output).trim();
    throw exitCode === null
      ? refusal(
          `did not listen at ${url.origin} within ${timeoutSeconds} s.`,
          "Make its port that of the scene's `source`, or raise `timeoutSeconds`.",
          printed,
        )
      : refusal(
          `ended with code ${exitCode}.`,
          'Look at what it printed in the log of the run, or run it yourself.',
          printed,
        );
  }
  return stop;
}

const running = new Map<string, { users: number; started: Promise<Stop> }>();
/** By origin: resolves when the last server that was asked for there has stopped. */
const vacated = new Map<string, Promise<void>>();

/**
 * Makes sure that the server listens at the URL. Cases that run side by side share it if they give the same command, and
 * the last one stops it. Another command for that port waits for its turn.
 */
export async function shareWebServer(server: WebServer, url: URL, timeoutSeconds: number): Promise<Stop> {
  const key = JSON.stringify([url.origin, server.command, server.cwd]);
  const entry = running.get(key) ?? { users: 0, started: startInTurn(server, url, timeoutSeconds) };
  running.set(key, entry);
  entry.users++;
  const stop = await entry.started.catch((error) => {
    running.delete(key);
    throw error;
  });
  return async () => {
    if (--entry.users > 0) return;
    running.delete(key);
    await stop();
  };
}

async function startInTurn(server: WebServer, url: URL, timeoutSeconds: number): Promise<Stop> {
  const earlier = vacated.get(url.origin);
  let vacate = (): void => {};
  vacated.set(
    url.origin,
    new Promise((resolve) => {
      vacate = resolve;
    }),
  );
  await earlier;
  const stop = await start(server, url, timeoutSeconds).catch((error) => {
    vacate();
    throw error;
  });
  return () => stop().finally(vacate);
}

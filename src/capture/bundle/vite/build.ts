import { fork } from 'node:child_process';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import type { Problem } from '../../../model/evidence/case.ts';
import { shownPath } from '../../../store/input-file.ts';
import { withScratch } from '../../../store/scratch.ts';
import { CaptureProblem } from '../../step.ts';
import { SOURCE_ROOT } from '../packages.ts';
import type { BuildError, BuildMessage, BuildRequest, ViteOutput } from './messages.ts';

const PROGRAM = join(SOURCE_ROOT, '../dist/capture/bundle/vite/build-process.js');
/** A short `--timeout` is meant for the page, and Vite has its plugins to load. */
const SHORTEST_TIMEOUT_SECONDS = 30;
const ERRORS_SHOWN = 5;
const PRINTED_CHARACTERS = 4000;

function viteIn(folder: string): string {
  try {
    return createRequire(join(folder, 'package.json')).resolve('vite');
  } catch {
    const message = `The project at ${shownPath(folder)} is built with Vite, which is not installed.`;
    throw new CaptureProblem({ kind: 'scene', message, hint: 'Run `npm install` there.' });
  }
}

/** Past its first line, a message quotes the source. */
function describe({ message, place }: BuildError): string {
  const [cause] = stripVTControlCharacters(message).trim().split('\n');
  return place ? `${shownPath(place.file)}:${place.line}:${place.column + 1}: ${cause}` : cause;
}

/**
 * Builds modules for production with the Vite of `folder`, its config and its `.env` files. That happens in a process
 * of its own, since a config expects to run in that folder, and may change the environment, exit or hang.
 */
export function buildWithVite(
  folder: string,
  wanted: Pick<BuildRequest, 'modules' | 'mode'>,
  timeoutSeconds: number,
  onFile: (file: string) => void,
): Promise<ViteOutput> {
  const vite = viteIn(folder);
  const seconds = Math.max(timeoutSeconds, SHORTEST_TIMEOUT_SECONDS);
  return withScratch(async (outDir) => {
    // Under a test runner NODE_ENV is `test`, which would make it a development build.
    const env = { ...process.env, NODE_ENV: undefined };
    const child = fork(PROGRAM, { cwd: folder, env, execArgv: [], serialization: 'advanced', silent: true });
    const kill = (): void => void child.kill('SIGKILL');
    process.once('exit', kill);
    let timer: NodeJS.Timeout | undefined;
    let printed = '';
    for (const stream of [child.stdout, child.stderr]) {
      stream?.on('data', (text) => {
        printed = (printed + text).slice(-PRINTED_CHARACTERS);
      });
    }
    try {
      return await new Promise<ViteOutput>((resolve, reject) => {
        const fail = (kind: Problem['kind'], message: string, said = printed): void => {
          const hint =
            'The scene is built as `vite build` builds your app. Correct it or vite.config; import a model with `?url`, a shader with `?raw`.';
          reject(new CaptureProblem({ kind, message, hint, printed: stripVTControlCharacters(said).trim() }));
        };
        timer = setTimeout(() => fail('timeout', `Vite made no progress in ${seconds} s.`), seconds * 1000);
        child.on('error', reject);
        child.on('close', (code, signal) =>
          fail('scene', `Vite exited with ${signal ?? code} before it had built the scene.`),
        );
        child.on('message', (message: BuildMessage) => {
          timer?.refresh();
          if ('read' in message) onFile(message.read);
          else if ('built' in message) resolve(message.built);
          else fail('scene', `Vite: ${message.failed.slice(0, ERRORS_SHOWN).map(describe).join('\n')}`, '');
        });
        child.send({ vite, ...wanted, outDir } satisfies BuildRequest);
      });
    } finally {
      clearTimeout(timer);
      process.off('exit', kill);
      kill();
    }
  });
}

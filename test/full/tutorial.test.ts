import { exec } from 'node:child_process';
import { once } from 'node:events';
import { symlinkSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { project, ROOT, write } from '../support/cli.ts';
import { read } from '../support/tiny-project.ts';

const env = {
  ...process.env,
  GITHUB_STEP_SUMMARY: '',
  // Packing must not build again while other tests use the build.
  npm_config_ignore_scripts: 'true',
  npm_config_prefer_offline: 'true',
  npm_config_audit: 'false',
  GIT_AUTHOR_NAME: 'test',
  GIT_COMMITTER_NAME: 'test',
  EMAIL: 'test@example.com',
};

/** Runs a line in a small picture, and expects the exit code in its comment, else 0. */
async function type(line, cwd) {
  const command = line.replace(/npx --no -- shadowcheck [a-z-]+/, '$& --size 320x180 --frames 2 --timeout 180');
  const { code = 0, stdout, stderr } = await promisify(exec)(command, { cwd, env }).catch((failure) => failure);
  expect(code, `${line}\n${stdout}${stderr}`).toBe(Number(/# exit (\d)/.exec(line)?.[1] ?? 0));
}

async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  server.close();
  return port;
}

test.skipIf(process.platform === 'win32')(
  'the tutorial works as typed, and its workflow passes on a fresh clone',
  { timeout: 900_000 },
  async () => {
    let folder = project();
    symlinkSync(ROOT, join(folder, 'shadowcheck'));
    const page = read(ROOT, 'docs/tutorial.md').replaceAll('5173', await freePort());
    for (const [, language, text] of page.matchAll(/^```(\w+)\n(.*?)\n```$/gms)) {
      const lines = text.split('\n');
      if (language === 'sh') {
        for (const line of lines) {
          await type(line, folder);
          folder = join(folder, /&& cd (\S+)/.exec(line)?.[1] ?? '.');
        }
      } else if (language === 'diff') {
        const without = (sign) => lines.flatMap((line) => (line[0] === sign ? [] : line.slice(1))).join('\n');
        write(folder, 'main.js', read(folder, 'main.js').replace(without('+'), without('-')));
      } else if (language !== 'text') write(folder, /\w+\.\w+/.exec(lines[0])[0], text);
    }

    const clone = project();
    await type(`git clone '${folder}' .`, clone);
    const steps = read(clone, '.github/workflows/shadowcheck.yml').match(/(?<=- run: ).*/g);
    for (const step of steps) await type(step, clone);
    expect(JSON.parse(read(clone, 'reports/report.json')).cases[0].numbers['golden.diffRatio'].value).toBe(0);
  },
);

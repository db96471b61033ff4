import { execFileSync } from 'node:child_process';
import { chmodSync, existsSync } from 'node:fs';

import { delimiter, join } from 'node:path';
import { expect, test } from 'vitest';
import { project } from '../../../test/support/cli.ts';
import { read } from '../../../test/support/tiny-project.ts';
import { readProject } from './project.ts';
import { workflowOf } from './workflow.ts';

const workflowIn = async (files) => workflowOf(await readProject(project(files))).text;
const blockAfter = (text, key) => new RegExp(`^( +)${key}: \\|\\n((?:\\1 .*\\n)+)`, 'm').exec(text)[2];

test.each([
  [{}, 'npm install', 'npx --no --'],
  [{ 'package-lock.json': '' }, 'npm ci', 'npx --no --'],
  [
    { 'pnpm-lock.yaml': '', 'pnpm-workspace.yaml': '' },
    'corepack enable && pnpm install --frozen-lockfile --config.strict-dep-builds=false',
    'pnpm exec',
  ],
  [{ 'yarn.lock': '' }, 'corepack enable && yarn install --frozen-lockfile', 'yarn run'],
  [
    { 'yarn.lock': '', 'package.json': '\uFEFF{ "packageManager": "yarn@4.9.0" }' },
    'corepack enable && yarn install --immutable',
    'yarn run',
  ],
  [{ 'bun.lock': '' }, 'npm install --global bun && bun install --frozen-lockfile', 'bun run'],
  [{ 'bun.lockb': '' }, 'npm install --global bun && bun install --frozen-lockfile', 'bun run'],
])('with %j it installs by `%s`', async (files, install, runner) => {
  const text = await workflowIn(files);
  expect(text.match(/(?<=- run: ).*/g).slice(0, 2)).toEqual([install, `${runner} shadowcheck install-browser`]);
  expect(text).toContain(`hashFiles('${Object.keys(files)[0] ?? 'package.json'}')`);
  expect(text).not.toMatch(/__|undefined/);
});

test('the job that may write checks nothing out, runs no shell, and skips forks', async () => {
  const [reader, writer] = (await workflowIn({})).split('\n  comment:');
  expect(reader).not.toMatch(/: write|pull_request_target|secrets\./);
  expect(writer).not.toMatch(/checkout|run: /);
  expect(writer).toContain('head.repo.full_name == github.repository');
});

/** Its runs are those of `RUNS`; one that is named `expired` has no artifact. */
const GH = `#!/bin/sh
echo "$*" >> calls
[ "$2" = list ] && { echo "$RUNS"; exit; }
[ "$3" != expired ] && mkdir -p "$7" && touch "$7/run.json"`;

test.skipIf(process.platform === 'win32').each([
  ['expired 7', true],
  ['expired', false],
  ['', false],
])('with the earlier runs "%s", the run is held against them: %s', async (RUNS, isHeld) => {
  const cwd = project({ gh: GH, env: '' });
  chmodSync(join(cwd, 'gh'), 0o755);
  const BASE = '$(touch owned)';
  const env = {
    PATH: cwd + delimiter + process.env.PATH,
    RUNS,
    BASE,
    WORKFLOW: 'a.yml',
    RUNNER_TEMP: cwd,
    GITHUB_ENV: 'env',
  };
  execFileSync('bash', ['-e', '-c', blockAfter(await workflowIn({}), 'run')], { cwd, env });
  expect(read(cwd, 'env')).toBe(isHeld ? `EARLIER=${cwd}/earlier\n` : '');
  expect(read(cwd, 'calls')).toContain(`--branch ${BASE} --event push`);
});

test("one comment is kept up to date, and no one else's is touched", async () => {
  const AsyncFunction = (async () => {}).constructor;
  const script = new AsyncFunction(
    'require',
    'process',
    'context',
    'github',
    blockAfter(await workflowIn({}), 'script'),
  );
  const bot = { login: 'github-actions[bot]' };
  const others = [
    { id: 1, user: { login: 'someone' }, body: '<!-- shadowcheck -->\nQuoted.' },
    { id: 2, user: bot, body: '<!-- shadowcheck-other-app -->' },
  ];
  const comments = structuredClone(others);
  const issues = {
    createComment: ({ body }) => comments.push({ id: 3, user: bot, body }),
    updateComment: ({ comment_id, body }) => Object.assign(comments[comment_id - 1], { body }),
  };
  const context = { repo: {}, issue: {}, payload: { pull_request: { head: { sha: 'abc' } } } };
  const comment = (files, REVIEW) => {
    const folder = project(files);
    const inFolder = {
      existsSync: (file) => existsSync(join(folder, file)),
      readFileSync: (file) => read(folder, file),
    };
    return script(() => inFolder, { env: { REVIEW } }, context, { paginate: () => comments, rest: { issues } });
  };
  await comment({ 'report/summary.md': '## failed\n\nA gap.\n' }, 'https://a.test/1');
  expect(comments[2].body).toMatch(/## failed\n\n\*\*\[See the pictures\]\(https:\/\/a.test\/1\).*abc\n\nA gap/);
  await comment({});
  expect(comments).toEqual([...others, { id: 3, user: bot, body: expect.stringContaining('wrote no report') }]);
});

import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { ROOT } from '../../test/support/cli.ts';
import { ownCommand } from './own-command.ts';

test.each([
  ['', 'npx --no -- shadowcheck run'],
  ['npm/11.0.0 node/v22', 'npx --no -- shadowcheck run'],
  ['pnpm/10.0.0 npm/? node/v22', 'pnpm exec shadowcheck run'],
  ['yarn/1.22.22 npm/? node/v22', 'yarn run shadowcheck run'],
  ['yarn/4.9.0 npm/? node/v22', 'yarn run shadowcheck run'],
  ['bun/1.3.0 npm/? node/v22', 'bun run shadowcheck run'],
])('started by "%s", a hint says %s', (agent, command) => {
  vi.stubEnv('npm_config_user_agent', agent);
  expect(ownCommand('run')).toBe(command);
  vi.unstubAllEnvs();
});

test('no page, template or hint has a command that would fetch shadowcheck from a registry', () => {
  const files = ['docs', 'src'].flatMap((folder) =>
    readdirSync(join(ROOT, folder), { recursive: true }).flatMap((file) =>
      /\.(md|ts|yml)$/.test(file) ? join(folder, file) : [],
    ),
  );
  const fetches = (file) => /\b(npx|bunx|bun x|dlx|npm exec) shadowcheck/.test(readFileSync(join(ROOT, file), 'utf8'));
  expect(['README.md', ...files].filter(fetches)).toEqual([]);
});

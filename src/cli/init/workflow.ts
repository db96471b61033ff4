import { readFileSync } from 'node:fs';
import { posix } from 'node:path';
import { resolveCommand } from 'package-manager-detector';
import { slug } from '../../model/slug.ts';
import { packagePath } from '../../run/package.ts';
import { ownCommand } from '../../store/own-command.ts';
import type { Project } from './project.ts';

/** How a GitHub runner gets each package manager, and where that keeps its downloads there. */
const MANAGERS: Record<string, { setUp?: string; flags?: string[]; caches: string[] }> = {
  npm: { caches: ['~/.npm'] },
  // pnpm fails an install over a build script that it has blocked. esbuild has one, and works without it.
  pnpm: {
    setUp: 'corepack enable',
    flags: ['--config.strict-dep-builds=false'],
    caches: ['~/.local/share/pnpm/store'],
  },
  yarn: { setUp: 'corepack enable', caches: ['~/.cache/yarn', '~/.yarn/berry/cache'] },
  bun: { setUp: 'npm install --global bun', caches: ['~/.bun/install/cache'] },
};

/** The name and the text of the project's GitHub workflow. */
export function workflowOf({ folder, installFolder, manager, lockfile }: Project): { file: string; text: string } {
  const name = folder === '.' ? 'shadowcheck' : `shadowcheck-${slug(folder.replaceAll('/', '-'))}`;
  const file = `${name}.yml`;
  const {
    setUp,
    flags = [],
    caches,
  } = MANAGERS[manager.name] ?? { setUp: `npm install --global ${manager.name}`, caches: [] };
  const install = resolveCommand(manager.agent, lockfile ? 'frozen' : 'install', flags);
  const installs = [install?.command, ...(install?.args ?? [])].join(' ').replace(/ i\b/, ' install');
  const hashed = posix.join(installFolder, lockfile ?? 'package.json').replaceAll("'", "''");
  const values: Record<string, string> = {
    NAME: name,
    FILE: file,
    FOLDER: JSON.stringify(folder),
    CACHES: caches.join(`\n${' '.repeat(12)}`),
    CACHE_KEY: JSON.stringify(`shadowcheck-\${{ runner.os }}-\${{ hashFiles('${hashed}') }}`),
    INSTALL: setUp ? `${setUp} && ${installs}` : installs,
    INSTALL_FOLDER: JSON.stringify(installFolder),
    SHADOWCHECK: ownCommand('', manager.agent).trimEnd(),
    REPORTS: JSON.stringify(posix.join(folder, 'reports')),
    REVIEW: JSON.stringify(posix.join(folder, 'reports/review.html')),
  };
  const template = readFileSync(packagePath('src/cli/init/workflow.yml'), 'utf8');
  return { file, text: template.replace(/__([A-Z_]+?)__/g, (_, key) => values[key]) };
}

import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join, posix } from 'node:path';
import { slug } from '../../model/slug.ts';
import { terminalText } from '../../report/terminal/text.ts';
import { loadSettings } from '../../run/config/load.ts';
import { findConfig } from '../../run/config/read.ts';
import { packagePath } from '../../run/package.ts';
import { selectScenes, sourceText } from '../../run/plan/scenes.ts';
import { assertReadable, shownPath } from '../../store/input-file.ts';
import { ownCommand } from '../../store/own-command.ts';
import { installTrouble, type Project, readProject, webServerFor } from '../init/project.ts';

const STARTER_SCENE = 'shadowcheck.scene.js';

const INSTALLS: Record<string, string> = {
  pnpm: 'corepack enable && pnpm install',
  yarn: 'corepack enable && yarn install',
  bun: 'npm install --global bun && bun install',
};

const template = (name: string): string => readFileSync(packagePath(`src/cli/init/${name}`), 'utf8');

function sceneLine(name: string, source: string, webServer?: string | null): string {
  if (webServer === null)
    console.log(
      terminalText(`No script in package.json serves ${name}. For CI, give that scene a \`webServer\` command.`),
    );
  const server = webServer ? `, webServer: ${JSON.stringify(webServer)}` : '';
  return `    ${JSON.stringify(name)}: { source: ${JSON.stringify(source)}${server} },`;
}

const configText = (
  sceneLines: string[],
): string => `import { authored, defineConfig, gated, measured } from 'shadowcheck';

export default defineConfig({
  target: { width: authored(640), height: authored(360) },
  scenes: {
    // A source is a .glb or .gltf file, a scene module, or the URL of a running app.
${sceneLines.join('\n')}
  },
  // These add to the built-in gates, which \`shadowcheck list metrics\` shows.
  budgets: [
    gated('shadow.bytes', { max: '256 MiB', why: 'a starting allowance; set your own' }),
    measured('shadow.draws.mean', { tolerance: '5%', why: 'no silent growth' }),
  ],
});
`;

function writeWorkflow({ root, folder, installFolder, manager, hasLockfile }: Project): void {
  const name = folder === '.' ? 'shadowcheck' : `shadowcheck-${slug(folder.replaceAll('/', '-'))}`;
  const values: Record<string, string> = {
    NAME: name,
    FOLDER: JSON.stringify(folder),
    INSTALL: INSTALLS[manager.name] ?? (hasLockfile ? 'npm ci' : 'npm install'),
    INSTALL_BROWSER: ownCommand('install-browser', manager.agent),
    RUN: ownCommand('run', manager.agent),
    INSTALL_FOLDER: JSON.stringify(installFolder),
    REPORTS: JSON.stringify(posix.join(folder, 'reports')),
  };
  const text = template('workflow.yml').replace(/(?<=: )[A-Z_]+$/gm, (key) => values[key]);
  // GitHub looks for workflows at the root alone.
  create(join(root, '.github/workflows', `${name}.yml`), text);
}

function create(path: string, text: string): void {
  if (existsSync(path)) {
    console.log(terminalText(`kept    ${shownPath(path)}`));
    return;
  }
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text, { flag: 'wx' });
  console.log(terminalText(`created ${shownPath(path)}`));
}

/** Writes what a project lacks, and replaces nothing. */
export async function initCommand(args: string[]): Promise<number> {
  const [config, project] = [findConfig(), await readProject(process.cwd())];
  if (config) {
    const advice = args.length > 0 ? `; add ${args.join(', ')} to its scenes yourself` : '';
    console.log(terminalText(`kept    ${shownPath(config)}${advice}`));
  } else if (args.length > 0) {
    const scenes = selectScenes(args, await loadSettings(null));
    for (const { source } of scenes) if (source.kind !== 'url') assertReadable(source.path);
    const lines = scenes.map(({ name, source }) =>
      source.kind === 'url'
        ? sceneLine(name, source.url, webServerFor(source.url, project))
        : sceneLine(name, sourceText(source)),
    );
    create('shadowcheck.config.ts', configText(lines));
  } else {
    create(STARTER_SCENE, template('scene.js'));
    create('shadowcheck.config.ts', configText([sceneLine('starter', `./${STARTER_SCENE}`)]));
  }
  writeWorkflow(project);
  const trouble = installTrouble(project);
  if (trouble) console.log(terminalText(trouble));
  console.log(`
Next:
  ${ownCommand('run', project.manager.agent)}       finds faults; inconclusive until there are baselines
  ${ownCommand('approve', project.manager.agent)}   saves the pictures and measurements as baselines
Commit baselines/, and add reports/ to .gitignore.`);
  return 0;
}

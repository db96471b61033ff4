import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { terminalText } from '../../report/terminal/text.ts';
import { loadSettings } from '../../run/config/load.ts';
import { findConfig } from '../../run/config/read.ts';
import { packagePath } from '../../run/package.ts';
import { selectScenes, sourceText } from '../../run/plan/scenes.ts';
import { assertReadable, shownPath } from '../../store/input-file.ts';

const STARTER_SCENE = 'shadowcheck.scene.js';

const INSTALL_COMMANDS = {
  'package-lock.json': 'npm ci',
  'pnpm-lock.yaml': 'corepack enable && pnpm install',
  'yarn.lock': 'corepack enable && yarn install',
};

const template = (name: string): string => readFileSync(packagePath(`src/cli/templates/${name}`), 'utf8');

const configText = (
  scenes: [name: string, source: string][],
): string => `import { authored, defineConfig, gated, measured } from 'shadowcheck';

export default defineConfig({
  target: { width: authored(640), height: authored(360) },
  scenes: {
    // A source is a .glb or .gltf file, a scene module, or the URL of a running app.
${scenes.map(([name, source]) => `    ${JSON.stringify(name)}: { source: ${JSON.stringify(source)} },`).join('\n')}
  },
  // These add to the built-in gates, which \`npx shadowcheck list metrics\` shows.
  budgets: [
    gated('shadow.bytes', { max: '256 MiB', why: 'a starting allowance; set your own' }),
    measured('shadow.draws.mean', { tolerance: '5%', why: 'no silent growth' }),
  ],
});
`;

function workflowText(): string {
  const [, install = 'npm install'] = Object.entries(INSTALL_COMMANDS).find(([lockfile]) => existsSync(lockfile)) ?? [];
  return template('workflow.yml').replace('npm ci', () => install);
}

function create(path: string, text: string): void {
  if (existsSync(path)) {
    console.log(`kept    ${path}`);
    return;
  }
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text, { flag: 'wx' });
  console.log(`created ${path}`);
}

/** Writes what a project lacks, and replaces nothing. */
export async function initCommand(args: string[]): Promise<number> {
  const config = findConfig();
  if (config) {
    const advice = args.length > 0 ? `; add ${args.join(', ')} to its scenes yourself` : '';
    console.log(terminalText(`kept    ${shownPath(config)}${advice}`));
  } else if (args.length > 0) {
    const scenes = selectScenes(args, await loadSettings(null));
    for (const { source } of scenes) if (source.kind !== 'url') assertReadable(source.path);
    create(
      'shadowcheck.config.ts',
      configText(scenes.map(({ name, source }) => [name, source.kind === 'url' ? source.url : sourceText(source)])),
    );
  } else {
    create(STARTER_SCENE, template('scene.js'));
    create('shadowcheck.config.ts', configText([['starter', `./${STARTER_SCENE}`]]));
  }
  create('.github/workflows/shadowcheck.yml', workflowText());
  console.log(`
Next:
  npx shadowcheck run       finds faults; inconclusive until there are baselines
  npx shadowcheck approve   saves the pictures and measurements as baselines
Commit baselines/, and add reports/ to .gitignore.`);
  return 0;
}

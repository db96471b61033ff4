import { appendFileSync, existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { withPublicUrls } from '../../model/public-url.ts';
import { terminalLines, terminalText } from '../../report/terminal/text.ts';
import { loadSettings } from '../../run/config/load.ts';
import { findConfig } from '../../run/config/read.ts';
import type { RunOptions } from '../../run/options.ts';
import { packagePath } from '../../run/package.ts';
import { choice } from '../../run/plan/flags.ts';
import { type SelectedScene, selectScenes, sourceText, withSteps } from '../../run/plan/scenes.ts';
import { assertReadable, shownPath } from '../../store/input-file.ts';
import { ownCommand } from '../../store/own-command.ts';
import { budgetLines, configText, DEVICE_BUDGETS, type Device, sceneLine } from '../init/config.ts';
import { addressToCheck, installTrouble, type Project, readProject, webServerFor } from '../init/project.ts';
import { workflowOf } from '../init/workflow.ts';

const STARTER_SCENE = 'shadowcheck.scene.js';

function lineOf({ name, source }: SelectedScene, project: Project): string {
  if (source.kind !== 'url') {
    assertReadable(source.path);
    return sceneLine(name, sourceText(source));
  }
  const server = webServerFor(source.url, project);
  if (server === null)
    console.log(
      terminalText(`No script in package.json serves ${name}. For CI, give that scene a \`webServer\` command.`),
    );
  else if (server) console.log(terminalText(`${name} will be served by: ${server}`));
  return sceneLine(name, source.url, server, source.steps);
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

/** A report that is made outside CI holds the scene's geometry, so it must not be committed by accident. */
function ignoreReports(): void {
  const text = existsSync('.gitignore') ? readFileSync('.gitignore', 'utf8') : '';
  if (/^\W*reports\W*$/m.test(text.replaceAll(/^#.*/gm, ''))) return;
  const newline = text.includes('\r\n') ? '\r\n' : '\n';
  appendFileSync('.gitignore', `${text === '' || text.endsWith('\n') ? '' : newline}/reports/${newline}`);
  console.log('added   /reports/ to .gitignore');
}

/** Writes what a project lacks, and replaces nothing. */
export async function initCommand(
  args: string[],
  { click, hold, budgets }: RunOptions & { budgets?: string },
): Promise<number> {
  const device =
    budgets === undefined ? undefined : choice('--budgets', budgets, Object.keys(DEVICE_BUDGETS) as Device[]);
  const [config, project] = [findConfig(), await readProject(process.cwd())];
  if (config) {
    const advice = args.length > 0 ? `; add ${withPublicUrls(args.join(', '))} to its scenes yourself` : '';
    console.log(terminalText(`kept    ${shownPath(config)}${advice}`));
    if (device) console.log(`Add these to it:\n${terminalLines(budgetLines(device), '  ')}`);
  } else if (args.length > 0) {
    const sources = args.map((argument) => addressToCheck(argument, project));
    const scenes = withSteps(selectScenes(sources, await loadSettings(null)), click, hold);
    create(
      'shadowcheck.config.ts',
      configText(
        scenes.map((scene) => lineOf(scene, project)),
        device,
      ),
    );
  } else {
    create(STARTER_SCENE, readFileSync(packagePath('src/cli/init/scene.js'), 'utf8'));
    create('shadowcheck.config.ts', configText([sceneLine('starter', `./${STARTER_SCENE}`)], device));
  }
  const { file, text } = workflowOf(project);
  // GitHub looks for workflows at the root alone.
  create(join(project.root, '.github/workflows', file), text);
  ignoreReports();
  const trouble = installTrouble(project);
  if (trouble) console.log(terminalText(trouble));
  const command = (words: string): string => ownCommand(words.padEnd(24), project.manager.agent);
  console.log(`
Next:
  ${command('run')} finds faults; inconclusive until there are baselines
  ${command('approve --known-faults')} saves the baselines, and accepts today's faults so that only new ones fail
Then commit baselines/, the config and the workflow.`);
  return 0;
}

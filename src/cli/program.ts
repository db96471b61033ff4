import { Command, InvalidArgumentError, Option } from 'commander';
import type { RunOptions } from '../run/options.ts';
import { VERSION } from '../run/package.ts';

// Each command is imported when it is called, so that `--help` loads nothing but this file.

function list(text: string, earlier: string[] = []): string[] {
  const names = text.split(',').flatMap((name) => name.trim() || []);
  if (names.length === 0) throw new InvalidArgumentError('Give names with commas between them.');
  return [...earlier, ...names];
}

const FLAGS = {
  config: () => new Option('--config <file>', 'config file (default: shadowcheck.config.{ts,js,mjs,json})'),
  topology: () =>
    new Option('--topology <a,b>', 'topologies of the config, or kinds such as single, csm, clipmap').argParser(list),
  check: () => new Option('--check <a,b>', 'checks to run, such as golden, truth, shimmer, trace').argParser(list),
  click: () =>
    new Option(
      '--click <selector>',
      "what to click before an app is checked, such as '#play'; may be repeated",
    ).argParser((selector, earlier: string[] = []) => [...earlier, selector]),
  hold: () =>
    new Option('--hold <key>', 'a key to keep down while an app is checked, such as KeyW; may be repeated').argParser(
      (key, earlier: string[] = []) => [...earlier, key],
    ),
  distance: () =>
    new Option('--distance <metres>', "how far from the camera a topology's shadows reach").argParser(Number),
  out: () => new Option('--out <dir>', 'folder of reports and evidence (default: reports)'),
  baselines: () => new Option('--baselines <dir>', 'folder of approved pictures and measurements (default: baselines)'),
  size: () => new Option('--size <WxH>', 'resolution (default: 640x360)'),
  frames: () => new Option('--frames <n>', 'measured frames of the trace (default: 60)').argParser(Number),
  sustain: () =>
    new Option('--sustain <seconds>', 'trace for a duration, and judge its steady end')
      .argParser(Number)
      .conflicts('frames'),
  timeout: () => new Option('--timeout <seconds>', 'longest call into the page (default: 60)').argParser(Number),
  adapter: () => new Option('--adapter <type>', 'software or hardware (default: software)'),
  browser: () => new Option('--browser <path|ws://…>', 'Chrome to start, or to connect to'),
  shard: () => new Option('--shard <i/n>', 'only the i-th of n shares of the cases'),
  workers: () =>
    new Option('--workers <n>', 'browsers for untimed checks (default: one for each core, up to 12)').argParser(Number),
  maxMemory: () => new Option('--max-memory <GiB>', 'memory that one scene may take (default: 4)').argParser(Number),
  three: () => new Option('--three <a,b>', 'installed revisions of three, such as 185,188').argParser(list),
  renderer: () =>
    new Option('--renderer <a,b>', 'for models and modules: webgpu (default), webgl, webgl-fallback').argParser(list),
};
type Flag = keyof typeof FLAGS;
const ALL_FLAGS = Object.keys(FLAGS) as Flag[];

const against = (): Option =>
  new Option(
    '--against <dir...>',
    'earlier runs: say what has changed since the latest, and plot the trend of several',
  );

const EXIT_CODES = `
Exit codes:
  0  pass
  1  a gate is violated
  2  wrong usage, config or scene
  3  inconclusive, or no browser or WebGPU`;

/** Parses the arguments, runs one command, and returns its exit code. */
export async function runProgram(args: string[], signal: AbortSignal): Promise<number> {
  let exitCode = 0;
  const program = new Command('shadowcheck')
    .description('Finds shadow faults in three.js scenes, and fails CI on them.')
    .version(VERSION)
    .addHelpText('after', EXIT_CODES)
    .exitOverride();

  function command<Argument, Extra = object>(
    usage: string,
    description: string,
    shown: Flag[],
    action: (argument: Argument, options: RunOptions & Extra) => Promise<number>,
  ): Command {
    const added = program.command(usage).description(description);
    // A script may pass one set of flags to every command; each ignores those that it has no use for.
    for (const flag of ALL_FLAGS) added.addOption(FLAGS[flag]().hideHelp(!shown.includes(flag)));
    return added.action(async () => {
      exitCode = await action(added.processedArgs[0], { ...added.opts(), signal } as RunOptions & Extra);
    });
  }

  command<string[], { watch?: boolean }>(
    'run [scene...]',
    'check scenes and write a report; a scene is a name in the config, a file or a URL',
    ALL_FLAGS,
    async (scenes, options) =>
      options.watch
        ? (await import('./commands/watch.ts')).watchCommand({ ...options, scenes })
        : (await import('./commands/run.ts')).runCommand({ ...options, scenes }),
  )
    .option('--watch', 'run the affected cases again on every save')
    .addOption(against().conflicts('watch'));

  command<string[]>(
    'tune [scene...]',
    'find the shadow settings that pass at the least cost, prove them, and write them as code',
    ALL_FLAGS,
    async (scenes, options) => (await import('./commands/tune.ts')).tuneCommand({ ...options, scenes }),
  ).option('--write <file>', 'the module in your source that holds the settings (default: OUT/tune/SCENE.js)');

  command<string[]>(
    'compare [scene...]',
    'run a scene under each topology, and recommend one',
    ALL_FLAGS.filter((flag) => flag !== 'shard'),
    async (scenes, options) => (await import('./commands/compare.ts')).compareCommand({ ...options, scenes }),
  );

  command<string[], { prune?: boolean; knownFaults?: boolean; run?: string }>(
    'approve [filter...]',
    "make the last run's pictures and measurements the baselines",
    ['config', 'out', 'baselines'],
    async (filters, options) => (await import('./commands/approve.ts')).approveCommand(filters, options),
  )
    .option('--run <id>', 'refuse any other run than this one, as a report names it')
    .option('--known-faults', "also accept the last run's faults, so that only new or larger ones fail")
    .option(
      '--prune',
      'drop the baselines of cases that the config no longer has; with --known-faults, drop the fixed faults and accept none',
    );

  command<undefined, { format?: string }>(
    'audit',
    'list every number behind a verdict, with its label, unit and source',
    ['config', 'out'],
    async (_, options) => (await import('./commands/audit.ts')).auditCommand(options),
  ).option('--format <format>', 'terminal, markdown or json (default: terminal)');

  command<string[]>(
    'report [dir...]',
    'judge saved evidence again, merging shards; needs no browser',
    ['config', 'out', 'baselines'],
    async (directories, options) => (await import('./commands/report.ts')).reportCommand(directories, options),
  )
    .addOption(against())
    .option('--diagnose', 'measure and explain the stored samples again');

  command<string | undefined, { json?: boolean }>(
    'list [topic]',
    'list the ids of cases, checks, metrics or rules',
    ['config', 'topology', 'shard', 'three', 'renderer'],
    async (topic, options) => (await import('./commands/list.ts')).listCommand(topic, options),
  ).option('--json', 'print JSON');

  command<string[], { budgets?: string }>(
    'init [scene...]',
    'write a starter config and a GitHub workflow',
    ['click', 'hold'],
    async (scenes, options) => (await import('./commands/init.ts')).initCommand(scenes, options),
  ).option('--budgets <device>', 'start from the budgets of a low-end-phone, a mid-range-phone or a laptop');

  command('doctor', 'say what this machine offers', ['config', 'adapter', 'browser'], async (_, options) =>
    (await import('./commands/doctor.ts')).doctorCommand(options),
  );

  command<undefined, { force?: boolean }>(
    'install-browser',
    'install a headless Chrome, if there is none',
    [],
    async (_, options) => (await import('./commands/install-browser.ts')).installBrowserCommand(options),
  ).option('--force', 'install one even if there is');

  await program.parseAsync(args, { from: 'user' });
  return exitCode;
}

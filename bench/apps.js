// A default run of built apps, against a bare script that loads each, draws 60 frames and takes a screenshot.
//   node bench/apps.js FOLDER[=SELECTOR_TO_CLICK]... [--adapter hardware] [--hold KEY] [--size WxH] [--tune]
// With --tune, it is `tune` against that run.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { availableParallelism } from 'node:os';
import { basename } from 'node:path';
import { parseArgs } from 'node:util';
import sirv from 'sirv';
import { record } from './support/record.js';
import { startNode } from './support/stopwatch.js';
import { inRepository, lastReport } from './support/timed-cli.js';

const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    adapter: { type: 'string', default: 'software' },
    hold: { type: 'string' },
    size: { type: 'string' },
    tune: { type: 'boolean' },
  },
});
const short = (value, unit) => `${Number(value.toPrecision(2))}${unit}`;

function start(command, url, click) {
  const { adapter, hold, size } = flags;
  const given = Object.entries({ click: click[0], adapter, hold, size }).filter(([, value]) => value);
  return startNode([
    inRepository('bin/shadowcheck.js'),
    command,
    url,
    ...given.flatMap(([flag, value]) => [`--${flag}`, value]),
  ]);
}

async function finished(command) {
  const cost = await command.end();
  // One that gave up early would look fast.
  if (cost.code > 1) throw new Error(cost.output);
  return cost;
}

async function timeTune(url, click) {
  const run = await finished(start('run', url, click));
  const tune = await finished(start('tune', url, click));
  const [{ trials, verdict }] = lastReport().tunings;
  return [
    short(tune.seconds, ' s'),
    short(run.seconds, ' s'),
    short(tune.seconds / run.seconds, 'x'),
    short(tune.cpuSeconds / run.cpuSeconds, 'x'),
    trials,
    `${run.code === 0 ? 'pass' : 'fail'}, then ${verdict}`,
  ];
}

async function timeRun(url, click) {
  const bare = await startNode([
    inRepository('bench/support/bare-app.js'),
    flags.adapter,
    'bare.png',
    url,
    ...click,
  ]).end();
  if (bare.code !== 0) throw new Error(bare.output);
  const run = start('run', url, click);
  const first = await run.until(': found ').catch(() => undefined);
  const rest = await finished(run);
  const [seconds, cpuSeconds] = ['seconds', 'cpuSeconds'].map((cost) => (first?.[cost] ?? 0) + rest[cost]);
  return [
    short(seconds, ' s'),
    short(bare.seconds, ' s'),
    short(seconds / bare.seconds, 'x'),
    short(cpuSeconds / bare.cpuSeconds, 'x'),
    first ? short(first.seconds / bare.seconds, 'x') : 'none',
  ];
}

const rows = [];
for (const [folder, ...click] of positionals.map((word) => word.split(/=(.+)/, 2))) {
  const server = createServer(sirv(folder, { dev: true })).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const url = `http://127.0.0.1:${server.address().port}/`;
  rows.push([basename(folder), ...(await (flags.tune ? timeTune : timeRun)(url, click))]);
  server.close();
}
const adapter =
  flags.adapter === 'hardware' ? lastReport().cases[0].environment.adapter.description : 'the software adapter';
record(
  `${availableParallelism()} cores, with ${adapter}`,
  flags.tune
    ? ['App', 'Tune', 'Run', 'Ratio', 'Ratio of CPU time', 'Trials', 'Verdict']
    : ['App', 'Run', 'Bare script', 'Ratio', 'Ratio of CPU time', 'First finding'],
  rows,
  `apps ${flags.tune ? 'tune ' : ''}${flags.adapter}`,
);

// A default run of built apps, against a bare script that loads each, draws 60 frames and takes a screenshot.
//   node bench/apps.js FOLDER[=SELECTOR_TO_CLICK]... [--adapter hardware]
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
  options: { adapter: { type: 'string', default: 'software' } },
});
const short = (value, unit) => `${Number(value.toPrecision(2))}${unit}`;

async function timeApp(folder, click) {
  const server = createServer(sirv(folder, { dev: true })).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const url = `http://127.0.0.1:${server.address().port}/`;
  const bare = await startNode([
    inRepository('bench/support/bare-app.js'),
    flags.adapter,
    'bare.png',
    url,
    ...click,
  ]).end();
  if (bare.code !== 0) throw new Error(bare.output);
  const clicks = click.flatMap((selector) => ['--click', selector]);
  const run = startNode([inRepository('bin/shadowcheck.js'), 'run', url, ...clicks, '--adapter', flags.adapter]);
  const first = await run.until(': found ').catch(() => undefined);
  const rest = await run.end();
  server.close();
  // A run that gave up early would look fast.
  if (rest.code > 1) throw new Error(rest.output);
  const [seconds, cpuSeconds] = ['seconds', 'cpuSeconds'].map((cost) => (first?.[cost] ?? 0) + rest[cost]);
  return [
    basename(folder),
    short(seconds, ' s'),
    short(bare.seconds, ' s'),
    short(seconds / bare.seconds, 'x'),
    short(cpuSeconds / bare.cpuSeconds, 'x'),
    first ? short(first.seconds / bare.seconds, 'x') : 'none',
  ];
}

const rows = [];
for (const [folder, ...click] of positionals.map((word) => word.split(/=(.+)/, 2)))
  rows.push(await timeApp(folder, click));
const adapter =
  flags.adapter === 'hardware' ? lastReport().cases[0].environment.adapter.description : 'the software adapter';
record(
  `${availableParallelism()} cores, with ${adapter}`,
  ['App', 'Run', 'Bare script', 'Ratio', 'Ratio of CPU time', 'First finding'],
  rows,
  `apps ${flags.adapter}`,
);

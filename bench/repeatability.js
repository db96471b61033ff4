// Runs the repository's config again and again, every third time beside a busy process for each core, and compares
// verdicts, pictures and counts: node bench/repeatability.js [RUNS] [flags for run]
import { spawn } from 'node:child_process';
import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { describeMachine, record } from './support/record.js';
import { inRepository, lastReport, scratch, timedCli } from './support/timed-cli.js';

const [runs = '20', ...flags] = process.argv.slice(2);
const out = join(scratch, 'reports');

function factsOf({ id, verdict, numbers, pictures, folder }) {
  const hashOf = (file) =>
    createHash('sha256')
      .update(readFileSync(join(out, folder, file)))
      .digest('hex');
  const counts = Object.entries(numbers).filter(
    ([metric, { unit }]) => !['ms', 's'].includes(unit) && !/\.(cpu|gpu|presented)\b/.test(metric),
  );
  const facts = [
    ['verdict', verdict],
    ...counts.map(([metric, { value }]) => [metric, value]),
    ...pictures.map(({ file }) => [file, hashOf(file)]),
  ];
  return facts.map(([name, value]) => `${id} ${name} ${value}`);
}

let first;
let differing = 0;
for (let run = 1; run <= Number(runs); run++) {
  const hogs = Array.from({ length: run % 3 === 0 ? availableParallelism() : 0 }, () =>
    spawn(process.execPath, ['-e', 'for (;;);']),
  );
  try {
    timedCli(['run', '--out', out, ...flags], inRepository(''));
  } finally {
    for (const hog of hogs) hog.kill();
  }
  const facts = new Set(lastReport().cases.flatMap(factsOf));
  first ??= facts;
  const changed = [...facts, ...first].filter((fact) => facts.has(fact) !== first.has(fact));
  if (changed.length > 0) differing++;
  console.log(
    `run ${run}${hogs.length > 0 ? ', under load' : ''}: ${lastReport().verdict}, ${facts.size} facts, ${changed.length} differ`,
    ...changed.slice(0, 6),
  );
}
record(
  describeMachine(lastReport().environment),
  ['Runs', 'Facts in each', 'Runs that differ'],
  [[runs, first.size, differing]],
);
process.exitCode = differing > 0 ? 1 : 0;

// Writes the pages of docs/ that list the registries. node scripts/docs.js [folder]; build first.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { groupBy } from '../dist/model/collections.js';
import { PROBLEM_KINDS } from '../dist/model/evidence/case.js';
import { formatAmount } from '../dist/model/result/format-amount.js';
import { catalog } from '../dist/run/catalog.js';

const row = (cells) => `| ${cells.map((cell) => cell.replaceAll('|', '\\|')).join(' | ')} |`;
const table = (header, rows) => [header, header.map(() => '---'), ...rows].map(row).join('\n');
const code = (id) => `\`${id}\``;

const codes = (ids) => ids.map(code).join(', ');

/** Ids that differ only in their last part, as one: `shadow.draws.{mean,max}`. */
function families(ids, lastPart) {
  return [...groupBy(ids, (id) => id.replace(lastPart, ''))].flatMap(([stem, own]) =>
    own.length > 1 && !own.includes(stem) ? `${stem}{${own.map((id) => id.slice(stem.length))}}` : own,
  );
}

/** What most budgets are about. */
const MAIN_METRICS = [
  'truth.errorRatio',
  'shadow.bytes',
  'frame.bytes',
  'shadow.draws.mean',
  'shadow.triangles.mean',
  'frame.draws.mean',
  'frame.cpu.p95',
  'frame.gpu.p95',
  'shadow.gpu.mean',
];
const meaningOf = (metric) => catalog.metrics.get(metric).description;
const gateRows = catalog.builtInBudgets.map(({ metric, limit, unit }) => [
  code(metric),
  formatAmount(limit, unit),
  meaningOf(metric),
]);

const metricLines = catalog.checks.flatMap(({ id, metrics }) => {
  const ids = families(Object.keys(metrics), /(?<=\.)(mean|max|p\d\d|spikeShare)$/);
  return ids.length > 0 ? [`## ${id}`, codes(ids)] : [];
});

/** A finding explains itself, so the many traps of the node renderer are only named. */
const isOfNodes = ({ description }) => description.includes('(WebGPURenderer');

const ruleLines = catalog.checks.flatMap(({ id, rules }) => {
  const ids = Object.keys(rules);
  if (id !== 'rules') return [`## ${id}`, codes(ids)];
  const traps = ids
    .filter((rule) => !isOfNodes(rules[rule]))
    .map((rule) => `- ${code(rule)}: ${rules[rule].description}`);
  return [
    '## rules',
    traps.join('\n'),
    `These are traps of \`WebGPURenderer\` alone: ${codes(ids.filter((rule) => isOfNodes(rules[rule])))}.`,
  ];
});

const OF_NO_CHECK = [
  'budget/{METRIC,edited,idle}',
  `capture/{${PROBLEM_KINDS}}`,
  'judge/{input,no-evidence}',
  'shard/{missing,duplicated,foreign}',
  'run/{nothing-measured,untested-three}',
  'compare/undecided-cache',
];

const PAGES = {
  'metrics.md': [
    '# Metrics',
    `Any metric can have a [budget](config.md#budgets). The usual ones are ${codes(MAIN_METRICS)}.`,
    '## Built-in gates',
    table(['Metric', 'At most', 'Meaning'], gateRows),
    '`shadowcheck list metrics` gives the unit and meaning of all those below. `mean` is the mean frame, `max` is the worst,\n' +
      '`p95` is a percentile, and `spikeShare` is the share of frames that [spike](workload.md#time).',
    ...metricLines,
  ],
  'rules.md': [
    '# Rules',
    'Every finding names a rule, which a config can [waive](config.md#waivers). `shadowcheck list rules` says what each means.',
    ...ruleLines,
    '## Findings of no check',
    `These are about a budget, the page or the run itself: ${codes(OF_NO_CHECK)}.`,
  ],
};

const NOTICE = '<!-- Written by `npm run docs` from the registries in src/checks. -->';
for (const [file, blocks] of Object.entries(PAGES)) {
  writeFileSync(join(process.argv[2] ?? 'docs/reference', file), `${[NOTICE, ...blocks].join('\n\n')}\n`);
}

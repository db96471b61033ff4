// Writes the pages of docs/ that list the registries. node scripts/docs.js [folder]; build first.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { formatAmount } from '../dist/model/result/format-amount.js';
import { catalog } from '../dist/run/catalog.js';

const row = (cells) => `| ${cells.map((cell) => cell.replaceAll('|', '\\|')).join(' | ')} |`;
const table = (header, rows) => [header, header.map(() => '---'), ...rows].map(row).join('\n');
const code = (id) => `\`${id}\``;

/** Metrics that differ only in their statistic share a row: `shadow.draws.{mean,max}`. */
function families(rows) {
  const merged = new Map();
  for (const [id, unit, text] of rows) {
    const [, stem, statistic] = /^(.+)\.(mean|max|p\d\d|spikeShare)$/.exec(id) ?? [];
    const shared = stem && /^(.+): the [^:]+$/.exec(text)?.[1];
    if (!shared) merged.set(id, { unit, text });
    else
      merged.set(stem, {
        unit,
        text: `${shared}.`,
        ...merged.get(stem),
        of: [...(merged.get(stem)?.of ?? []), statistic],
      });
  }
  return [...merged].map(([id, { unit, text, of }]) => [of ? `${id}.{${of}}` : id, unit, text]);
}

function sectionsOf(registry, header, cellsOf) {
  return catalog.checks.flatMap((check) => {
    const rows = families(Object.entries(check[registry]).map(([id, info]) => [id, ...cellsOf(info)]));
    return rows.length > 0
      ? [
          `## ${check.id}`,
          table(
            header,
            rows.map(([id, ...cells]) => [code(id), ...cells]),
          ),
        ]
      : [];
  });
}

const gateRows = catalog.builtInBudgets.map(({ metric, bound, limit, unit, why }) => [
  code(metric),
  `${bound} ${formatAmount(limit, unit)}`,
  why,
]);

const PAGES = {
  'metrics.md': [
    '# Metrics',
    'Any metric can have a [budget](config.md#budgets). `shadowcheck list metrics` prints the same list.',
    '`mean` is the mean frame and `max` the worst; `p50`, `p95` and `p99` are percentiles; `spikeShare` is the share of\n' +
      'frames that [spike](workload.md#time).',
    '## Built-in gates',
    'These hold with no config. A Gated budget on the same side of the same metric replaces one.',
    table(['Metric', 'Gate', 'Why'], gateRows),
    ...sectionsOf('metrics', ['Metric', 'Unit', 'Meaning'], ({ unit, description }) => [unit, description]),
  ],
  'rules.md': [
    '# Rules',
    'Every finding names a rule. A check reports those below, which `shadowcheck list rules` prints and a config can\n' +
      '[waive](config.md#waivers). [Formats](formats.md#findings-of-no-check) lists the rest.',
    ...sectionsOf('rules', ['Rule', 'Kind', 'Meaning'], ({ kind, description }) => [kind, description]),
  ],
};

const NOTICE = '<!-- Written by `npm run docs` from the registries in src/checks. -->';
for (const [file, blocks] of Object.entries(PAGES)) {
  writeFileSync(join(process.argv[2] ?? 'docs/reference', file), `${[NOTICE, ...blocks].join('\n\n')}\n`);
}

import { describeBudget } from '../../judge/edits.ts';
import { UsageError } from '../../model/errors.ts';
import { casesOfShards } from '../../model/evidence/manifest.ts';
import { terminalTable } from '../../report/terminal/text.ts';
import { catalog } from '../../run/catalog.ts';
import { findConfig } from '../../run/config/read.ts';
import type { RunOptions } from '../../run/options.ts';
import { choice } from '../../run/plan/flags.ts';
import { planRun } from '../../run/plan/plan-run.ts';
import { ownCommand } from '../../store/own-command.ts';

type Row = Record<string, string>;

async function caseRows(options: RunOptions): Promise<Row[]> {
  if (findConfig(options.config) === null)
    throw new UsageError(`There is no shadowcheck.config here. Write one with: ${ownCommand('init')}`);
  const cases = casesOfShards(await planRun('run', options));
  return cases.map(({ plan, source }) => ({ case: plan.id, source, checks: plan.checks.join(',') }));
}

const builtInGate = (metric: string): string =>
  catalog.builtInBudgets
    .filter((budget) => budget.metric === metric)
    .map((budget) => describeBudget(budget).slice(metric.length + 1))
    .join(', ');

const TOPICS = {
  cases: caseRows,
  checks: (): Row[] => catalog.checks.map(({ id, description }) => ({ check: id, description })),
  metrics: (): Row[] =>
    [...catalog.metrics].map(([metric, { unit, check, description }]) => ({
      metric,
      unit,
      check,
      gate: builtInGate(metric),
      description,
    })),
  rules: (): Row[] => [...catalog.rules].map(([rule, { kind, description }]) => ({ rule, kind, description })),
};
type Topic = keyof typeof TOPICS;

export async function listCommand(
  topic: string | undefined,
  options: RunOptions & { json?: boolean },
): Promise<number> {
  const all = Object.keys(TOPICS) as Topic[];
  const available = all.filter((name) => name !== 'cases' || findConfig(options.config) !== null);
  const tables: [Topic, Row[]][] = [];
  for (const name of topic === undefined ? available : [choice('list', topic, all)])
    tables.push([name, await TOPICS[name](options)]);
  const text = tables.flatMap(([, rows]) =>
    rows.length > 0 ? terminalTable(Object.keys(rows[0]), rows.map(Object.values)) : [],
  );
  console.log(options.json ? JSON.stringify(Object.fromEntries(tables), null, 2) : text.join('\n\n'));
  return 0;
}

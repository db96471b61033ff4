import type { Costs } from '../../../model/result/costs.ts';
import type { LayoutRow, LimitRow, ResourcesDetails, TargetRow } from '../../../model/result/details/resources.ts';
import type { TraceDetails, TraceRow } from '../../../model/result/details/trace.ts';
import { formatAmount, formatNumber } from '../../../model/result/format-amount.ts';
import type { CaseReport } from '../../../model/result/report.ts';
import { counted, formatHint } from '../../wording.ts';
import { bareAmount } from '../bare-amount.ts';
import { type Child, el } from '../dom.ts';
import { meter } from '../widgets/meter.ts';
import { amount } from '../widgets/origin.ts';
import { folds, section } from '../widgets/section.ts';
import { type Column, table } from '../widgets/table.ts';
import { SOFTWARE_TIMES } from './frames.ts';

/** `alphaDraws` as `Alpha draws`. */
const titleOf = (key: string): string =>
  key
    .replace(/^(cpu|gpu)$|^./, (start) => start.toUpperCase())
    .replace(/(?<=[a-z])[A-Z]/g, (initial) => ` ${initial.toLowerCase()}`);

const lightColumn: Column<TraceRow> = { title: 'Light', kind: 'name', cell: ({ light }) => light };

/** A column for each number that the rows have. */
function rowTable(rows: TraceRow[], subject: string): Child {
  const keys = [...new Set(rows.flatMap(({ numbers }) => Object.keys(numbers)))];
  const numberColumn = (key: string): Column<TraceRow> => ({
    title: titleOf(key),
    kind: 'number',
    cell: ({ numbers }) => amount(numbers[key], bareAmount),
  });
  return table(rows, [
    { title: subject, kind: 'name', cell: ({ name }) => name },
    ...(rows.some(({ light }) => light) ? [lightColumn] : []),
    ...keys.map(numberColumn),
  ]);
}

const targetTable = (targets: TargetRow[]): Child =>
  table(targets, [
    { title: 'Target', kind: 'name', cell: ({ name }) => name },
    { title: 'Light', kind: 'name', cell: ({ light }) => light },
    { title: 'For', cell: ({ role }) => role },
    { title: 'Format', kind: 'name', cell: ({ format }) => format },
    { title: 'Size', kind: 'number', cell: ({ width, height }) => `${width}×${height}` },
    { title: 'Layers', kind: 'number', cell: ({ layers }) => String(layers) },
    { title: 'Bytes', kind: 'number', cell: ({ bytes }) => formatAmount(bytes, 'bytes') },
  ]);

const limitTable = (limits: LimitRow[]): Child =>
  table(limits, [
    { title: 'Limit', kind: 'name', cell: ({ name }) => name },
    { title: 'Used', kind: 'number', cell: ({ used, limit }) => `${formatNumber(used)} of ${formatNumber(limit)}` },
    { title: 'Share', cell: ({ used, limit }) => meter(used, limit, used > limit ? 'fail' : 'pass') },
    { title: 'Set by', cell: ({ source }) => source },
  ]);

const bindingTable = ({ bindings }: LayoutRow): Child =>
  table(bindings, [
    { title: 'Group', cell: ({ group }) => String(group) },
    { title: 'Binding', cell: ({ binding }) => String(binding) },
    { title: 'Kind', cell: ({ kind }) => kind },
    { title: 'Stages', cell: ({ stages }) => stages.join(', ') },
  ]);

function costSection({ lights, casters, groups, wins }: Costs, caveat: Child): Child {
  const items = wins.map(({ message }) =>
    el(
      'li',
      {},
      formatHint<Child>(message, String, (code) => el('code', {}, code)),
    ),
  );
  return section(
    'Where the cost goes',
    items.length > 0 && el('ul', { class: 'card notes', 'aria-label': 'Cheap wins' }, items),
    rowTable(lights, 'Light, mean frame'),
    lights.length > 0 && caveat,
    rowTable(groups, 'Group'),
    rowTable(casters, 'Caster'),
  );
}

/** What each shadow view draws, and what the shadows allocate and bind. */
export function workloadSections({ details, costs, environment }: CaseReport): Child {
  const caveat = (): Child => environment?.adapter.type === 'software' && el('p', { class: 'readout' }, SOFTWARE_TIMES);
  const trace = details.trace as TraceDetails | undefined;
  const resources = details.resources as ResourcesDetails | undefined;
  return [
    costs && costSection(costs, caveat()),
    trace && [
      section('Shadow views', rowTable(trace.views, 'View, mean frame'), trace.views.length > 0 && caveat()),
      section('Shadow maps', rowTable(trace.maps, 'Map')),
    ],
    resources && [
      section('Resources', targetTable(resources.targets), limitTable(resources.limits)),
      section(
        'Bind layouts',
        folds(
          resources.layouts.map((layout) => ({
            title: layout.pipeline,
            size: counted(layout.bindings.length, 'binding'),
            content: () => bindingTable(layout),
          })),
        ),
      ),
    ],
  ];
}

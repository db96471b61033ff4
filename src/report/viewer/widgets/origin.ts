import type { Provenance } from '../../../model/evidence/provenance.ts';
import { formatAmount, formatNumber } from '../../../model/result/format-amount.ts';
import type { Quantity } from '../../../model/result/quantity.ts';
import { type Child, el } from '../dom.ts';
import { disclosure } from './section.ts';

type Explained = Omit<Quantity, 'label' | 'value'>;

function originOf(number: Explained, provenance: Provenance | null | undefined): [string, string | undefined][] {
  const { formula, inputs = {}, samples, interval, unit } = number;
  return [
    ['Formula', formula],
    ...Object.entries(inputs).map(([name, value]): [string, string] => [name, formatNumber(value)]),
    ['Samples', samples?.toString()],
    ['95% interval', interval?.map((end) => (end === null ? 'unbounded' : formatAmount(end, unit))).join(' to ')],
    ['Device', provenance?.device],
    ['Resolution', provenance ? `${provenance.resolution} at DPR ${provenance.dpr}` : undefined],
    ['Scene', provenance?.scene],
    ['Trace', provenance?.trace],
  ];
}

/** A number's source and, on demand, its formula and inputs or where it was measured. */
export function origin(number: Explained, provenance?: Provenance | null): Child {
  const source = number.reason ?? number.source;
  const rows = originOf(number, provenance).filter(([, text]) => text !== undefined);
  if (rows.length === 0) return source;
  return disclosure(source, () =>
    el(
      'dl',
      {},
      rows.map(([term, text]) => [el('dt', {}, term), el('dd', {}, text)]),
    ),
  );
}

/** A value in a table cell that has no room for its origin, which becomes the tooltip. */
export function amount(number: Quantity | undefined, format = formatAmount): Child {
  if (!number) return el('span', { class: 'muted' }, '–');
  const title = `${number.label}: ${number.reason ?? number.formula ?? number.source}`;
  return el('span', { title, class: number.value === null ? 'muted' : null }, format(number.value, number.unit));
}

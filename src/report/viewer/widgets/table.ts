import { type Child, el } from '../dom.ts';
import { paged } from './paged.ts';

export interface Column<Row> {
  title: string;
  cell(row: Row): Child;
  /** A `number` is set flush right, a `name` in the code face, and `prose` is given room to wrap. */
  kind?: 'number' | 'name' | 'prose';
}

const ROWS_PER_PAGE = 100;

/** Null where there is no row, so that its section is left out. */
export function table<Row>(rows: Row[], columns: Column<Row>[], rowsPerPage = ROWS_PER_PAGE): HTMLElement | null {
  if (rows.length === 0) return null;
  const head = el(
    'tr',
    {},
    columns.map(({ title, kind }) => el('th', { scope: 'col', class: kind }, title)),
  );
  const body = el('tbody', {});
  const more = paged(body, rows, rowsPerPage, (row) =>
    el(
      'tr',
      {},
      columns.map(({ title, cell, kind }) => el('td', { class: kind, 'data-title': title }, el('div', {}, cell(row)))),
    ),
  );
  return el(
    'div',
    { class: columns.length > 2 ? 'table wide' : 'table' },
    el('table', {}, el('thead', {}, head), body),
    more,
  );
}

import { formatNumber } from '../../../model/result/format-amount.ts';
import type { Quantities } from '../../../model/result/quantity.ts';
import type { CaseReport } from '../../../model/result/report.ts';
import { TUNING_METRICS, type Tuning } from '../../../model/result/tuning.ts';
import { caseFindings } from '../case/findings.ts';
import { type Child, el } from '../dom.ts';
import { albumsOf } from '../pictures/album.ts';
import { pictureViewer } from '../pictures/viewer.ts';
import { linkTo } from '../route.ts';
import { copyable } from '../widgets/copyable.ts';
import { amount } from '../widgets/origin.ts';
import { pageHead, section } from '../widgets/section.ts';
import { type Column, table } from '../widgets/table.ts';

type Row = [title: string, numbers: Quantities];

const shown = (value: unknown): string => (typeof value === 'number' ? formatNumber(value) : String(value));

function tuningView(tuning: Tuning, proof: CaseReport): Child {
  const { scene, verdict, summary, changes, code, before, after, topologies, remaining } = tuning;
  const album = albumsOf(proof).find(([{ role }]) => role === 'before');
  const rows: Row[] = [
    ['Before', before],
    ['After', after],
    ...topologies.map((tried): Row => [`${tried.topology} (${tried.verdict})`, tried.numbers]),
  ];
  const figures = Object.entries(TUNING_METRICS).map(
    ([metric, title]): Column<Row> => ({ title, kind: 'number', cell: ([, numbers]) => amount(numbers[metric]) }),
  );
  return [
    pageHead(verdict, `${scene}, with the tuned settings`, [tuning.module]),
    el(
      'p',
      { class: 'lead' },
      summary,
      ' ',
      el('a', { href: linkTo({ case: proof.id }) }, 'See the proof'),
      ', or ',
      el('a', { href: linkTo({ case: tuning.case }) }, 'the scene as it ships'),
      '.',
    ),
    section(
      'Before and after',
      album && el('div', { class: 'card' }, pictureViewer(album)),
      table(rows, [{ title: 'Settings', cell: ([title]) => title }, ...figures]),
    ),
    section(
      'Changes',
      changes.length > 0 && [
        table(changes, [
          { title: 'Target', cell: ({ target }) => target },
          { title: 'Property', cell: ({ property }) => property },
          { title: 'From', kind: 'number', cell: ({ from }) => shown(from) },
          { title: 'To', kind: 'number', cell: ({ to }) => shown(to) },
          { title: 'Why', kind: 'prose', cell: ({ why }) => why },
        ]),
        copyable('To paste:', code),
      ],
      ...topologies.map((tried) => tried.code && copyable(`Or use ${tried.topology}:`, tried.code)),
    ),
    remaining.length > 0 && section('Faults that remain', caseFindings(proof)),
  ];
}

export const tunePage = (tunings: Tuning[], proofs: CaseReport[]): Child =>
  tunings.map((tuning, index) => tuningView(tuning, proofs[index]));

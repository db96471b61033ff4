import type { CaseReport } from '../../../model/result/report.ts';
import type { Choice, Tuning } from '../../../model/result/tuning.ts';
import { rowsOf, TUNING_METRICS } from '../../../model/result/tuning-rows.ts';
import { caseFindings } from '../case/findings.ts';
import { type Child, el } from '../dom.ts';
import { albumsOf, pictureUrl, thumbnail } from '../pictures/album.ts';
import { pictureViewer } from '../pictures/viewer.ts';
import { linkTo } from '../route.ts';
import { copyable } from '../widgets/copyable.ts';
import { amount } from '../widgets/origin.ts';
import { disclosure, pageHead, section } from '../widgets/section.ts';
import { type Column, table } from '../widgets/table.ts';

function tuningView(tuning: Tuning, proof: CaseReport): Child {
  const { scene, verdict, summary, code, choices, remaining } = tuning;
  const album = albumsOf(proof).find(([{ role }]) => role === 'before');
  const pictureOf = (row: Choice): Child => {
    const own = choices.includes(row) ? row.picture : album?.[row.code ? 1 : 0]?.file;
    const url = own && pictureUrl(proof, own);
    return url && el('a', { href: url }, Object.assign(thumbnail(url, row.name), { width: 280 }));
  };
  const figures = Object.entries(TUNING_METRICS).map(
    ([metric, title]): Column<Choice> => ({ title, kind: 'number', cell: ({ numbers }) => amount(numbers[metric]) }),
  );
  return [
    pageHead(verdict, `${scene}, with the tuned settings`, [tuning.module, `${tuning.trials} trials`]),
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
    section('Before and after', code && album && el('div', { class: 'card' }, pictureViewer(album))),
    section('Changes', code && copyable('To paste:', code)),
    section(
      'What each choice costs',
      table(rowsOf(tuning), [
        { title: 'Settings', cell: ({ name }) => name },
        { title: 'Picture', cell: pictureOf },
        ...figures,
      ]),
      choices.length > 0 &&
        el(
          'p',
          { class: 'muted' },
          'The further choices passed truth where they were tried. Apply one, and prove it with shadowcheck run.',
        ),
      choices.map(
        (choice) =>
          choice.code && disclosure(`The code of "${choice.name}"`, () => copyable('To paste:', `${choice.code}`)),
      ),
    ),
    remaining.length > 0 && section('Faults that remain', caseFindings(proof)),
  ];
}

export const tunePage = (tunings: Tuning[], proofs: CaseReport[]): Child =>
  tunings.map((tuning, index) => tuningView(tuning, proofs[index]));

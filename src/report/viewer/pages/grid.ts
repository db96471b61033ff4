import type { CaseReport } from '../../../model/report.ts';
import { worstFirst } from '../../../model/verdict.ts';
import { needsAttention } from '../../wording.ts';
import { el } from '../dom.ts';
import { grouped } from '../grouped.ts';
import { pictureUrl, thumbnail } from '../pictures/album.ts';
import { linkTo } from '../route.ts';
import { verdictMark } from '../widgets/badges.ts';

/** The topology, and the revision after it when several run. */
const columnOf = ({ id, scene }: CaseReport): string => id.slice(scene.length + 1);

function tile(owner: CaseReport): HTMLElement {
  const picture = owner.pictures.find(({ role }) => role === 'actual');
  const kinds = [...new Set(owner.findings.filter(needsAttention).map(({ kind }) => kind))];
  return el(
    'a',
    {
      class: 'tile',
      href: linkTo({ case: owner.id }),
      'data-verdict': owner.verdict,
      'aria-label': `${owner.id}: ${owner.verdict}`,
    },
    el('div', {}, picture && thumbnail(pictureUrl(owner, picture.file), '')),
    el('p', {}, verdictMark(owner.verdict), owner.verdict, el('span', { class: 'muted' }, kinds.join(', '))),
  );
}

/** Scenes down, the worst first, and topologies across. */
export function caseGrid(cases: CaseReport[]): HTMLElement | null {
  if (cases.length === 0) return null;
  const columns = [...new Set(cases.map(columnOf))];
  const rows = [...grouped(cases.toSorted(worstFirst), ({ scene }) => scene)].map(([scene, own]) =>
    el(
      'tr',
      {},
      el('th', { scope: 'row' }, scene),
      columns.map((column) => el('td', {}, own.filter((owner) => columnOf(owner) === column).map(tile))),
    ),
  );
  const head = el(
    'tr',
    {},
    el('td', {}),
    columns.map((column) => el('th', { scope: 'col' }, column)),
  );
  return el('div', { class: 'card grid' }, el('table', {}, el('thead', {}, head), el('tbody', {}, rows)));
}

import type { CaseReport } from '../../../model/result/report.ts';
import { faultyCasesFirst } from '../../../model/result/verdict.ts';
import { el } from '../dom.ts';
import { pictureUrl, thumbnail } from '../pictures/album.ts';
import { linkTo } from '../route.ts';
import { verdictMark } from '../widgets/badges.ts';

/** The topology, and the revision after it when several run. */
const columnOf = ({ id, scene }: CaseReport): string => id.slice(scene.length + 1);

function tile(owner: CaseReport): HTMLElement {
  const picture = owner.pictures.find(({ role }) => role === 'actual') ?? owner.pictures.at(0);
  const shown = owner.verdict === 'pass' ? 'warn' : owner.verdict;
  const kinds = [...new Set(owner.findings.filter(({ verdict }) => verdict === shown).map(({ kind }) => kind))];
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

/** Scenes down, the worst first, and topologies across. With one case a scene there is nothing to align, so they flow. */
export function caseGrid(cases: CaseReport[]): HTMLElement | null {
  if (cases.length === 0) return null;
  const columns = [...new Set(cases.map(columnOf))];
  const scenes = Map.groupBy(cases.toSorted(faultyCasesFirst), ({ scene }) => scene);
  if (scenes.size === cases.length) {
    const tiles = [...scenes.values()].map(([owner]) => el('li', {}, el('h3', {}, owner.id), tile(owner)));
    return el('ul', { class: 'card tiles' }, tiles);
  }
  const rows = [...scenes].map(([scene, own]) =>
    el(
      'tr',
      {},
      el('th', { scope: 'row' }, scene),
      columns.map((column) =>
        el('td', { 'data-title': column }, own.filter((owner) => columnOf(owner) === column).map(tile)),
      ),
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

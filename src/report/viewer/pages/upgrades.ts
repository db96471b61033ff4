import type { Finding } from '../../../model/result/finding.ts';
import { formatAmount } from '../../../model/result/format-amount.ts';
import type { CaseReport } from '../../../model/result/report.ts';
import type { Upgrade } from '../../../model/result/upgrade.ts';
import { type ChangeWord, describeChange, faultChanges, relativeChange } from '../../changes.ts';
import { describePixelChange, listRules, sideName } from '../../wording.ts';
import { type Child, el } from '../dom.ts';
import { pictureUrl, type Shown } from '../pictures/album.ts';
import { gallery } from '../pictures/gallery.ts';
import { linkTo } from '../route.ts';
import { verdictBadge } from '../widgets/badges.ts';
import { pageHead, section } from '../widgets/section.ts';
import { table } from '../widgets/table.ts';

const sideLink = (side: Upgrade['from']): HTMLElement =>
  el('a', { href: linkTo({ case: side.case }) }, verdictBadge(side.verdict, sideName(side)));

/** Each picture that changed, with the earlier side as its baseline. */
function changedAlbums({ from, to, pixels }: Upgrade, cases: CaseReport[]): Shown[][] {
  return pixels
    .filter(({ diffRatio }) => diffRatio > 0)
    .map(({ file, diff, diffRatio }) => {
      const caption = `${formatAmount(diffRatio, 'ratio')} of ${file.replace(/(\.picture)?\.png$/, '')} differs.`;
      const shown = (role: Shown['role'], side: Upgrade['from'], name: string): Shown => {
        const folder = side.folder ?? cases.find(({ id }) => id === side.case)?.folder ?? '';
        return {
          role,
          file: name,
          url: pictureUrl({ folder }, name),
          group: file,
          caption,
          name: role === 'diff' ? undefined : sideName(side),
        };
      };
      return [shown('baseline', from, file), shown('actual', to, file), ...(diff ? [shown('diff', to, diff)] : [])];
    });
}

const badgeOf = ([word, { verdict }]: [ChangeWord, Finding]): HTMLElement =>
  verdictBadge(word === 'better' || word === 'fixed' ? 'pass' : verdict, word);

/** The finding that speaks for a fault, or its case where there is none any more. */
function linkToFault(id: string, { rule, light }: Finding, cases: CaseReport[]): string {
  const findings = cases.find((each) => each.id === id)?.findings ?? [];
  const place = findings.findIndex((each) => each.rule === rule && each.light === light) + 1;
  return linkTo({ case: id, finding: place > 0 ? String(place) : undefined });
}

export function changesSection(upgrade: Upgrade, cases: CaseReport[]): Child {
  const { scene, topology, from, to } = upgrade;
  return section(
    from.name ? to.case : `${scene}/${topology}: ${sideName(from)} to ${sideName(to)}`,
    table(faultChanges(upgrade), [
      { title: 'Fault', cell: badgeOf },
      {
        title: 'Finding',
        cell: (change) => el('a', { href: linkToFault(to.case, change[1], cases) }, describeChange(change)),
      },
    ]),
    gallery(changedAlbums(upgrade, cases)),
    table(upgrade.numbers, [
      { title: 'Metric', kind: 'name', cell: ({ metric }) => metric },
      { title: sideName(from), kind: 'number', cell: (row) => formatAmount(row.from, row.unit) },
      { title: sideName(to), kind: 'number', cell: (row) => formatAmount(row.to, row.unit) },
      { title: 'Change', kind: 'number', cell: relativeChange },
    ]),
  );
}

/** What changed from one revision of three to another, in pixels, faults and cost. */
export const upgradesPage = (upgrades: Upgrade[], cases: CaseReport[]): Child => [
  pageHead(null, 'What an upgrade changes', ['Each revision and renderer is compared with the first that was named.']),
  table(upgrades, [
    { title: 'Case', kind: 'name', cell: ({ scene, topology }) => `${scene}/${topology}` },
    { title: 'From', cell: ({ from }) => sideLink(from) },
    { title: 'To', cell: ({ to }) => sideLink(to) },
    { title: 'Pixels changed', kind: 'number', cell: describePixelChange },
    { title: 'Numbers changed', kind: 'number', cell: ({ numbers }) => String(numbers.length) },
    { title: 'New faults', cell: ({ newFaults }) => listRules(newFaults) },
    { title: 'Fixed faults', cell: ({ fixedFaults }) => listRules(fixedFaults) },
  ]),
  upgrades.map((upgrade) => changesSection(upgrade, cases)),
];

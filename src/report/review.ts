import { formatAmount } from '../model/result/format-amount.ts';
import type { Report } from '../model/result/report.ts';
import type { Upgrade } from '../model/result/upgrade.ts';
import { describeAgainst, describeChange, faultChanges, mainNumbers, relativeChange } from './changes.ts';
import type { Reporter } from './reporter.ts';
import {
  allFindings,
  describeRun,
  describeWhereabouts,
  findingTitle,
  headline,
  needsAttention,
  type PlacedFinding,
} from './wording.ts';

/** A phone still opens a page with this many bytes of pictures. */
const PICTURE_BYTES = 12 * 2 ** 20;

const STYLE = `:root { color-scheme: light dark; font: 16px/1.5 system-ui, sans-serif }
body { max-width: 80rem; margin: auto; padding: 1rem; overflow-wrap: anywhere }
section { border-top: 1px solid #8886; margin-top: 1.5rem }
.pictures { display: grid; grid-template-columns: repeat(auto-fill, minmax(18rem, 1fr)); gap: 0.75rem; margin: 0.75rem 0 }
figure { margin: 0 } img { width: 100% } figcaption, small { opacity: 0.75; font-size: 0.875rem }`;

const escaped = (text: string): string => text.replace(/[&<>"]/g, (mark) => `&#${mark.charCodeAt(0)};`);
const tag = (name: string, text: string): string => (text ? `<${name}>${escaped(text)}</${name}>` : '');

/** Shows some pictures side by side, each by its path in the output and its caption. */
type Show = (pictures: [path: string, caption: string][]) => string;

function changeSection(change: Upgrade, show: Show): string {
  const { from, to, pixels } = change;
  const items = [
    ...faultChanges(change).map((each) => `${each[0]}, ${each[1].rule}: ${describeChange(each)}`),
    ...mainNumbers(change).map((number) => {
      const { metric, unit } = number;
      return `${metric}: ${formatAmount(number.from, unit)} to ${formatAmount(number.to, unit)} ${relativeChange(number)}`;
    }),
  ];
  const pictures = pixels.flatMap(({ file, diff, diffRatio }) =>
    diff
      ? show([
          [`${from.folder}/${file}`, `Before: ${file}`],
          [`${to.folder}/${file}`, 'After'],
          [`${to.folder}/${diff}`, `${formatAmount(diffRatio, 'ratio')} of the pixels differ`],
        ])
      : [],
  );
  if (items.length + pictures.length === 0) return '';
  return `<section>${tag('h2', `What changed in ${to.case}`)}<ul>${items.map((item) => tag('li', item)).join('')}</ul>${pictures.join('')}</section>`;
}

function findingSection({ finding, owner }: PlacedFinding, show: Show): string {
  const group = owner?.pictures.find(({ file }) => file === finding.picture)?.group;
  const album = owner?.pictures.filter((picture) => picture.group === group) ?? [];
  return [
    '<section>',
    tag('h2', findingTitle(finding) + (owner ? ` in ${owner.id}` : '')),
    tag('small', `${finding.verdict} · ${finding.rule}`),
    tag('p', `${finding.message} ${describeWhereabouts(finding)}`.trim()),
    tag('p', finding.hint && `What to do: ${finding.hint}`),
    show(album.map(({ file, caption }) => [`${owner?.folder}/${file}`, caption])),
    '</section>',
  ].join('');
}

function render(report: Report, read: (path: string) => Buffer | undefined): string {
  let room = PICTURE_BYTES;
  const show: Show = (pictures) => {
    const figures = pictures.flatMap(([path, caption]) => {
      const bytes = room > 0 ? read(path) : undefined;
      room -= bytes?.length ?? 0;
      return bytes
        ? `<figure><img alt="" src="data:image/png;base64,${bytes.toString('base64')}">${tag('figcaption', caption)}</figure>`
        : [];
    });
    return figures.length > 0 ? `<div class="pictures">${figures.join('')}</div>` : '';
  };
  const { against } = report;
  const findings = allFindings(report).filter(({ finding }) => needsAttention(finding));
  const sections = [
    ...(against?.changes ?? []).map((change) => changeSection(change, show)),
    ...findings.map((placed) => findingSection(placed, show)),
  ];
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; img-src data:">
${tag('title', `${headline(report)} · shadowcheck`)}
<style>${STYLE}</style>
${tag('h1', headline(report))}${tag('p', against ? describeAgainst(against) : '')}${tag('small', describeRun(report).join(' · '))}
${sections.join('\n')}
${tag('p', `${room > 0 ? 'Everything else is' : 'Further pictures, and everything else, are'} in index.html of the whole report.`)}
</html>
`;
}

/** One page with its pictures inside and no script, which a CI service can show without unzipping anything. */
export const reviewReporter: Reporter = { file: 'review.html', render };

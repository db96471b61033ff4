import { appendFile } from 'node:fs/promises';
import { relative, sep } from 'node:path';
import type { Report } from '../model/result/report.ts';
import { oneLine } from './one-line.ts';
import type { Announcer } from './reporter.ts';
import { renderSummary } from './summary.ts';
import {
  allFindings,
  counted,
  describeFinding,
  findingTitle,
  isPassingComparison,
  type PlacedFinding,
} from './wording.ts';

/** GitHub keeps this many annotations of each level from one step, and drops the rest in silence. */
const ANNOTATIONS_PER_LEVEL = 10;
const LEVELS = { error: ['fail', 'inconclusive'], warning: ['warn'] };
const LEVELS_OF_LOSERS = { warning: Object.values(LEVELS).flat() };

const escapeMessage = (text: string): string =>
  text.split(/\r?\n/).map(oneLine).join('\n').replace(/[%\n]/g, encodeURIComponent);
const escapeProperty = (text: string): string => oneLine(text).replace(/[%:,]/g, encodeURIComponent);

/** A scene's file as the repository names it; null for a URL or a file outside the checkout. */
function repositoryPath(source: string, workspace: string): string | null {
  if (/^https?:\/\//i.test(source)) return null;
  const parts = relative(workspace, source).split(sep);
  return parts[0] === '..' ? null : parts.join('/');
}

function annotation(level: string, { finding, owner }: PlacedFinding, workspace: string): string {
  const file = owner && repositoryPath(owner.source, workspace);
  const title = `${findingTitle(finding)}${owner ? ` in ${owner.id}` : ''} (${finding.rule})`;
  const properties = `${file ? `file=${escapeProperty(file)},` : ''}title=${escapeProperty(title)}`;
  return `::${level} ${properties}::${escapeMessage(describeFinding(finding))}`;
}

/** One workflow command a line. */
export function annotations(report: Report, workspace: string): string[] {
  const findings = allFindings(report);
  return Object.entries(isPassingComparison(report) ? LEVELS_OF_LOSERS : LEVELS).flatMap(([level, verdicts]) => {
    const lines = findings
      .filter(({ finding }) => verdicts.includes(finding.verdict))
      .map((placed) => annotation(level, placed, workspace));
    if (lines.length <= ANNOTATIONS_PER_LEVEL) return lines;
    const kept = lines.slice(0, ANNOTATIONS_PER_LEVEL - 1);
    const rest = counted(lines.length - kept.length, 'more finding');
    return [...kept, `::${level} title=shadowcheck::${rest} in index.html`];
  });
}

/** Annotates a run of GitHub Actions, and adds the summary to its page. */
export const announceToGitHub: Announcer = async (report) => {
  const { GITHUB_ACTIONS, GITHUB_STEP_SUMMARY, GITHUB_WORKSPACE = '.' } = process.env;
  if (GITHUB_ACTIONS === 'true') for (const line of annotations(report, GITHUB_WORKSPACE)) console.log(line);
  if (!GITHUB_STEP_SUMMARY) return;
  // The blank line ends whatever block an earlier command of the step left open.
  const text = `\n${renderSummary(report)}`;
  // A container may inherit the variable without the file, and that must not replace the verdict.
  await appendFile(GITHUB_STEP_SUMMARY, text).catch((error) =>
    console.error(`The job's summary could not be written: ${error.message}`),
  );
};

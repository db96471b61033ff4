import type { CaseEvidence, Problem } from '../model/evidence/case.ts';
import { shownPath } from '../store/input-file.ts';

/** What becomes of a scene that waits for, reads or would show a file that never came. */
const CONSEQUENCES: Problem['kind'][] = ['scene', 'timeout', 'blank'];
const FILES_NAMED = 3;

/** A scene that went wrong is told first of the files that it lacked. One that did without them gets a note. */
export function accountForAbsent({ problems, notes }: CaseEvidence, files: ReadonlySet<string> = new Set()): void {
  if (files.size === 0) return;
  const names = [...files].sort().slice(0, FILES_NAMED).map(shownPath);
  const more = files.size > FILES_NAMED ? ` and ${files.size - FILES_NAMED} more` : '';
  const lack = `The scene asks for ${names.join(', ')}${more}, which ${files.size === 1 ? 'does' : 'do'} not exist.`;
  const index = problems.findIndex(({ kind }) => CONSEQUENCES.includes(kind));
  if (index < 0) notes.push(`${lack} It handles that itself, and is checked as it is then.`);
  else
    problems[index] = {
      kind: 'scene',
      message: `${lack} ${problems[index].message}`,
      hint: 'Restore the file, or correct its path.',
    };
}

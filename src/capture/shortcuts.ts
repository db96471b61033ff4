import { UsageError } from '../model/errors.ts';
import { SHORTCUTS, type Shortcut } from '../model/protocol/shortcuts.ts';

/** All of them, unless `SHADOWCHECK_SHORTCUTS` lists some or says `none`. */
export function shortcutsTaken(listed = process.env.SHADOWCHECK_SHORTCUTS): Shortcut[] {
  const names = listed?.match(/[^\s,]+/g) ?? [...SHORTCUTS];
  const unknown = names.find((name) => ![...SHORTCUTS, 'none'].includes(name));
  if (unknown)
    throw new UsageError(`SHADOWCHECK_SHORTCUTS names "${unknown}". Give none, or some of ${SHORTCUTS.join(', ')}.`);
  return SHORTCUTS.filter((shortcut) => names.includes(shortcut));
}

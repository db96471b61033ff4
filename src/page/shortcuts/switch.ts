import type { Shortcut } from '../../model/protocol/shortcuts.ts';

/** Node declares this ahead of the probes. */
declare const shortcutsTaken: Shortcut[];

export const takes = (shortcut: Shortcut): boolean => shortcutsTaken.includes(shortcut);

import { expect, test } from 'vitest';
import { SHORTCUTS } from '../model/protocol/shortcuts.ts';
import { shortcutsTaken } from './shortcuts.ts';

test('all shortcuts are taken unless some, or none, are listed', () => {
  expect(['', 'none', 'repeated-rays, unread-passes'].map(shortcutsTaken)).toEqual([
    SHORTCUTS,
    [],
    ['unread-passes', 'repeated-rays'],
  ]);
  expect(() => shortcutsTaken('off')).toThrow('SHADOWCHECK_SHORTCUTS names "off"');
});

import { expect, test } from 'vitest';
import { progressDisplay } from './progress.ts';
import { terminalLines, terminalText } from './text.ts';

test('control characters are shown, not obeyed', () => {
  expect(terminalText('a\u001b[2J\r\nb\u202e')).toBe('a\\u001b[2J\\u000d\\u000ab\\u202e');
});

test('no line is a command to a CI runner', () => {
  const text = terminalLines('fine\n::error::forged\n  ::stop-commands::x\nsee ##[error]', '  ');
  expect(text).not.toMatch(/^\s*::|##\[/m);
  expect(text).toContain('forged');
});

test('progress in a pipe is one plain line for each capture', () => {
  const written = [];
  const display = progressDisplay({ write: (text) => written.push(text) });
  display.update({ done: 0, total: 2, case: 'quay/csm', step: 'truth' });
  display.update({ done: 1, total: 2, case: 'quay/csm', step: null });
  display.clear();
  expect(written).toEqual(['[1/2] captured quay/csm\n']);
});

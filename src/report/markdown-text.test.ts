import fc from 'fast-check';
import { expect, test } from 'vitest';
import { markdownCode, markdownTable, markdownText } from './markdown-text.ts';

const markup = fc.string({ unit: fc.constantFrom(...'\\`*_[]<>&|~$#-+=.):@/ a1') });

test('no markup is left unescaped, and undoing the escapes gives the text back', () => {
  fc.assert(
    fc.property(markup, (text) => {
      const escaped = markdownText(text);
      expect(escaped.replace(/\\./g, '')).not.toMatch(/[\\`*_[\]<>&|~$#]/);
      expect(escaped.replace(/\\(.)/g, '$1').replaceAll('\u2060', '')).toBe(text);
    }),
  );
});

test.each([
  ['- item', '\\- item'],
  ['1. item', '1\\. item'],
  ['0.5 m', '0.5 m'],
  ['a\r\n\u001b\u202eb', 'a b'],
  ['@someone', '@\u2060someone'],
  ['#12', '\\#\u206012'],
  ['https://host', 'https:\u2060//host'],
  [':smile:', ':\u2060smile:'],
])('%j starts no list, line, mention or link', (text, escaped) => {
  expect(markdownText(text)).toBe(escaped);
});

test('a cell cannot add a column or a row', () => {
  expect(markdownTable(['a'], [['b|c\nd']])).toBe('| a |\n| --- |\n| b\\|c d |');
});

test('code cannot close its fence', () => {
  expect(markdownCode('a\n````\nb', 'sh')).toBe('`````sh\na\n````\nb\n`````');
});

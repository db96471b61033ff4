import fc from 'fast-check';
import { expect, test } from 'vitest';
import { slug } from './slug.ts';

const anyText = fc.string({ unit: 'binary', maxLength: 300 });

test('plain names stay as they are', () => {
  expect(['harbour', 'cascade-atlas', 'r185'].map(slug)).toEqual(['harbour', 'cascade-atlas', 'r185']);
});

test('names that one disk would confuse get different slugs', () => {
  const names = ['quay', 'Quay', 'QUAY', 'quay ', 'quay.', '../quay', 'qu\u00e4y', 'qua\u0308y', '', '.', slug('Quay')];
  expect(new Set(names.map((name) => slug(name).toLowerCase())).size).toBe(names.length);
});

test('device names of Windows are not plain', () => {
  expect(slug('nul')).toMatch(/^nul_/);
});

test('any text gives a short name of safe characters', () => {
  fc.assert(
    fc.property(anyText, (text) => /^[a-z0-9_][a-z0-9_-]{0,56}$/.test(slug(text))),
    { seed: 1 },
  );
});

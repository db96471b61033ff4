import { expect, test } from 'vitest';
import { judgeLights } from '../../../test/support/judge-truth.ts';
import { examine } from '../../../test/support/truth-sample.ts';

const PIXELS = 100_000;
const absent = await examine({ rendered: () => 1 });

/** A light with errors of these causes and shares of the picture. */
const lightWith = (shares, wrongShadows = []) => ({
  ...absent,
  checked: PIXELS,
  faults: Object.entries(shares).map(([cause, share]) => ({ ...absent.faults[0], cause, pixels: share * PIXELS })),
  wrongShadows,
});
const verdictOf = (light, gates) => judgeLights([light], PIXELS, gates).verdict;
const budget = (limit) => ({ label: 'Gated', metric: 'truth.acneRatio', unit: 'ratio', bound: 'max', limit, why: '' });

test('errors of several kinds add up, and each kind is its share of the sum', () => {
  const { verdict, numbers } = judgeLights([lightWith({ 'acne/bias': 0.0007, 'missing/far': 0.0006 })], PIXELS);
  expect(verdict).toBe('fail');
  const values = ['visibleError', 'acne', 'missing'].map((name) => numbers[`truth.${name}Ratio`].value * 1e4);
  expect(values.map(Math.round)).toEqual([13, 7, 6]);
  expect(verdictOf(lightWith({ 'acne/bias': 0.0007 }))).toBe('pass');
});

test('a wrong shadow fails at any share, unless its fault is waived', () => {
  const light = lightWith({ 'detachment/depth-bias': 0.0001 }, [{ how: 'detached', fault: 0 }]);
  expect(verdictOf(light)).toBe('fail');
  expect(verdictOf(light, { waivers: [{ rule: 'truth/detachment', objects: ['slab'], why: '' }] })).toBe('pass');
  expect(verdictOf(light, { waivers: [{ rule: 'truth/detachment', objects: ['other'], why: '' }] })).toBe('fail');
});

test("a kind's own budget decides for that kind, and for no other", () => {
  const acne = { 'acne/bias': 0.01 };
  expect(verdictOf(lightWith(acne, [{ how: 'mostly-wrong', fault: 0 }]), { budgets: [budget(0.02)] })).toBe('pass');
  expect(verdictOf(lightWith(acne), { budgets: [budget(0.005)] })).toBe('fail');
  expect(verdictOf(lightWith({ ...acne, 'missing/far': 0.002 }), { budgets: [budget(0.02)] })).toBe('fail');
});

test('a cause that this release does not know still fails', () => {
  expect(verdictOf(lightWith({ 'missing/of-a-later-release': 0.01 }))).toBe('fail');
});

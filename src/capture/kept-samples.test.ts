import { expect, test } from 'vitest';
import { isWorthKeeping, noSamplesYet } from './kept-samples.ts';

const acne = (size) => new Map([['sun acne/bias', size]]);

test('a sample is kept where it shows a finding at its worst so far, and in CI only if asked for', () => {
  const kept = { ...noSamplesYet({}), largest: acne(50) };
  expect([new Map(), acne(40), acne(60)].map((findings) => isWorthKeeping(kept, findings))).toEqual([
    false,
    false,
    true,
  ]);
  expect(isWorthKeeping(noSamplesYet({ CI: 'true' }), acne(60))).toBe(false);
  expect(isWorthKeeping(noSamplesYet({ CI: 'true', SHADOWCHECK_SAMPLES: 'faults' }), acne(60))).toBe(true);
  expect(() => noSamplesYet({ SHADOWCHECK_SAMPLES: 'yes' })).toThrow(/faults, all, none/);
});

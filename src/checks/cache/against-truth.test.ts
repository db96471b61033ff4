import { expect, test } from 'vitest';
import { contradictions } from './against-truth.ts';

const light = { name: 'sun', checked: 10_000, faults: [{ cause: 'stale/caster', pixels: 5000 }] };
const TRUTH = { samples: [{ view: 'path', frame: 50, pixels: 10_000, lights: [light] }] };

function withDebtIn(debtFrame) {
  const standingAt = (_, frame) => ({ map: { light: 'sun#1' }, frame, invalid: Number(frame === debtFrame) });
  return contradictions({ standings: Array.from({ length: 60 }, standingAt) }, TRUTH);
}

test('debt long before a stale frame excuses nothing, and debt near it leaves it in doubt', () => {
  expect(withDebtIn(3)).toMatchObject([{ rule: 'cache/stale-sampled', frame: 50, isInDoubt: false }]);
  expect(withDebtIn(48)).toMatchObject([{ rule: 'cache/stale-sampled', frame: 50, isInDoubt: true }]);
});

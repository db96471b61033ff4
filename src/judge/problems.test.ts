import { expect, test } from 'vitest';
import { z } from 'zod';
import { judgeCase } from './judge-case.ts';

const check = { id: 'rules', schema: z.array(z.any()), metrics: {}, judge: (findings) => ({ findings }) };
const FAULT = { rule: 'rules/trap', kind: 'setup', verdict: 'fail', message: 'A trap.' };

function judged(findings, more) {
  const evidence = { plan: { checks: ['rules'] }, environment: null, notes: [], parts: { rules: findings }, ...more };
  const gates = { budgets: [], waivers: [] };
  return judgeCase({ evidence, gates, capturedGates: gates }, { checks: [check], builtInBudgets: [] });
}

test.each(['scene', 'timeout', 'crash', 'device-lost', 'memory'])('a finding outlives the problem %s', (kind) => {
  const cutShort = { problems: [{ kind, message: 'It ended.' }], incomplete: ['rules'] };
  expect(judged([FAULT], cutShort).findings).toContainEqual(FAULT);
  expect(judged([FAULT], cutShort).checks).toMatchObject([{ verdict: 'fail' }]);
  expect(judged([], cutShort).checks).toMatchObject([{ verdict: 'inconclusive' }]);
});

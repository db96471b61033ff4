import { expect, test } from 'vitest';
import { parity } from './parity.ts';

const adviceOn = (revision) =>
  parity['opacity-node'].advise(
    { objects: [{ name: 'hedge', path: [0] }] },
    { settings: { renderer: 'webgpu', revision } },
  );

test('a mask is advised only on a revision whose shadow pass reads one', () => {
  expect(adviceOn(183).fix).toMatchObject([{ property: 'material.maskShadowNode' }]);
  expect(adviceOn(182)).toEqual({
    problem: expect.any(String),
    reason: expect.stringContaining("`colorNode`'s alpha"),
  });
  expect(adviceOn(176).reason).not.toContain('colorNode');
});

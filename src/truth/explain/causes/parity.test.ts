import { expect, test } from 'vitest';
import { advise } from '../registry.ts';

const adviceOn = (revision) =>
  advise(
    { cause: 'parity/opacity-node', objects: [{ name: 'hedge', path: [0] }], groups: [], receivers: [] },
    { box: {}, settings: { renderer: 'webgpu', revision, mapSize: [512, 512] } },
  );

test('a mask is advised only on a revision whose shadow pass reads one', () => {
  expect(adviceOn(183).fix).toMatchObject([{ property: 'material.maskShadowNode' }]);
  expect(adviceOn(182)).toEqual({ problem: expect.any(String), hint: expect.stringContaining("`colorNode`'s alpha") });
  expect(adviceOn(176).hint).not.toContain('colorNode');
});

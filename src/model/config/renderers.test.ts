import { expect, test } from 'vitest';
import { TOPOLOGY_KINDS } from './plan.ts';
import { kindsThatRun, orPackMaps } from './renderers.ts';

test.each([
  ['webgl', '140', 'as-authored'],
  ['webgl', '150', 'as-authored single follow csm custom'],
  ['webgl', '186', 'as-authored single follow sun csm custom'],
  ['webgpu', '176', 'as-authored single follow custom'],
  ['webgl-fallback', '185', 'as-authored single follow csm tile clipmap cascade-atlas custom'],
])('%s on r%s can run %s', (renderer, three, kinds) => {
  expect(kindsThatRun({ renderer, three }, TOPOLOGY_KINDS).join(' ')).toBe(kinds);
});

test('advice names only what can run', () => {
  expect(orPackMaps({ renderer: 'webgl', three: '185' })).toBe('');
  expect(orPackMaps({ renderer: 'webgl', three: '188' })).toMatch(/\(the topology sun\)/);
});

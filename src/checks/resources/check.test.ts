import { expect, it } from 'vitest';
import { recomputeFault } from '../../model/config/formula.ts';
import { PROFILES } from '../../model/config/profile.ts';
import { resourcesCheck } from './check.ts';

const target = (format, texelBytes, role = 'shadow') => ({
  name: format,
  role,
  format,
  width: 8,
  height: 4,
  layers: 2,
  texelBytes,
  bytes: 64 * texelBytes,
});

function judge({
  fragment = 1,
  vertex = 0,
  side = 1024,
  profile = null,
  waived = () => false,
  kind = 'depth texture',
} = {}) {
  const stages = [...Array(fragment).fill('fragment'), ...Array(vertex).fill('vertex')];
  const bindings = stages.map((stage, binding) => ({ group: 1, binding, kind, stages: [stage] }));
  const part = {
    targets: [target('depth24plus-stencil8', 4), target('r8unorm', 1), target('depth32float', 4, 'contact')],
    allBytes: 1000,
    longestSide: { value: side, name: 'the map' },
    mostLayers: { value: 2, name: 'the map' },
    layouts: [{ pipeline: 'ground', groups: 2, bindings }],
    previews: [],
  };
  const evidence = { environment: { adapter: { limits: PROFILES.default } } };
  return resourcesCheck.judge(resourcesCheck.schema.parse(part), { evidence, profile, waived });
}

it('adds colour to depth, and keeps the contact depth apart', () => {
  const { numbers } = judge();
  const bytes = ['shadow.bytes', 'shadow.nominalBytes', 'shadow.colourBytes', 'contact.bytes'].map(
    (id) => numbers[id].value,
  );
  expect(bytes).toEqual([320, 320, 64, 256]);
});

it('declares every number, and each Derived one recomputes', () => {
  const { numbers } = judge();
  expect(Object.keys(numbers).sort()).toEqual(Object.keys(resourcesCheck.metrics).sort());
  for (const { value, formula, inputs } of Object.values(numbers)) {
    if (formula) expect(recomputeFault(value, formula, inputs)).toBeNull();
  }
});

it('counts each shader stage apart, as WebGPU does', () => {
  const { numbers, findings } = judge({ fragment: 12, vertex: 6 });
  expect([numbers['bind.sampledTextures'].value, numbers['bind.bindingsPerGroup'].value]).toEqual([12, 18]);
  expect([numbers['bind.usage'].value, findings]).toEqual([0.75, []]);
});

it('warns of a shader with no room for another light, unless that is waived', () => {
  expect(judge({ fragment: 15 }).findings).toMatchObject([
    { rule: 'resources/headroom', verdict: 'warn', object: 'ground' },
  ]);
  expect(judge({ fragment: 15, waived: () => true }).findings).toEqual([]);
});

it("holds the scene to a profile's smaller limit, and never to its larger one", () => {
  const strict = judge({ side: 8192, profile: { name: 'compatibility', limits: PROFILES.compatibility } });
  expect(strict.numbers['bind.usage'].value).toBe(2);
  expect(strict.diagnoses['bind.usage'][0].message).toMatch(
    '"the map" needs 8192 texels along a side, and the profile "compatibility" allows 4096',
  );
  const lax = judge({ side: 8192, profile: { name: 'desktop', limits: { maxTextureDimension2D: 16384 } } });
  expect(lax.details.limits).toContainEqual({
    name: 'maxTextureDimension2D',
    used: 8192,
    limit: 8192,
    source: 'adapter',
  });
});

it('finds any storage buffer of a vertex shader beyond a limit of none', () => {
  const profile = { name: 'compatibility', limits: PROFILES.compatibility };
  const usage = (vertex) => judge({ vertex, profile, kind: 'storage buffer' }).numbers['bind.usage'];
  expect(usage(0).value).toBeLessThan(1);
  const { value, formula, inputs } = usage(1);
  expect([value > 1, recomputeFault(value, formula, inputs)]).toEqual([true, null]);
});

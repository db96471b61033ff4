import { expect, test } from 'vitest';
import { shadowcheck } from '../../support/cli.ts';
import { tinyProject } from '../../support/tiny-project.ts';

/** The sun draws most in one view. The lamp draws more in its six, and lights nothing that the camera sees. */
const SCENE = `
  sun.name = 'sun';
  const bead = Object.assign(new THREE.Mesh(new THREE.SphereGeometry(0.03, 64, 32), paint), { name: 'bead', castShadow: true });
  bead.position.set(-2, 0.03, 2);
  const lamp = Object.assign(new THREE.PointLight('white', 1, 3), { name: 'lamp', castShadow: true });
  lamp.position.set(40, 0, 0);
  const cage = Object.assign(new THREE.Mesh(new THREE.BoxGeometry(), paint), { name: 'cage', castShadow: true });
  cage.position.copy(lamp.position);
  scene.add(Object.assign(new THREE.Group(), { name: 'props' }).add(bead, crate), lamp, cage)`;

test('a broken budget names the light and the casters that cost most, and the cheap wins with their savings', async () => {
  const budgets = [
    { label: 'Gated', metric: 'shadow.draws.mean', max: 4, why: 'a phone' },
    { label: 'Gated', metric: 'shadow.triangles.mean', max: 1000, why: 'a phone' },
  ];
  const flags = ['--size', '160x90', '--frames', '4', '--check', 'truth,trace,resources,rules'];
  const { output, report } = await shadowcheck(tinyProject({ quay: SCENE }, { budgets }), ['run', ...flags]);
  const [{ costs, findings }] = report.cases;
  const rows = (some) =>
    Object.fromEntries(some.map(({ name, numbers }) => [name, [numbers.draws.value, numbers.triangles.value]]));
  expect(rows(costs.lights)).toEqual({ lamp: [6, 72], sun: [2, 3980] });
  expect(rows(costs.casters)).toEqual({ bead: [1, 3968], cage: [6, 72], crate: [1, 12] });
  expect(rows(costs.groups)).toEqual({ props: [2, 3980] });

  const [draws, triangles] = ['draws', 'triangles'].map((name) =>
    findings.find(({ budget }) => budget?.includes(name)),
  );
  expect([draws.light, triangles.light]).toEqual(['lamp', 'sun']);
  expect(draws.hint).toMatch(/lamp casts no shadow.* saves 6 draws\/frame, 72 triangles\/frame, \d+ MiB/);
  expect(triangles.hint).toMatch(/bead casts .* saves 1 draws\/frame, 3,968 triangles/);
  expect(triangles.hint).not.toContain('crate');
  expect(triangles.hint).toMatch(/maps of sun were drawn .* nothing had moved/);
  expect(output).toMatch(/light sun +2 +3,980 +2 MiB .* [1-9][\d.]*%/);
});

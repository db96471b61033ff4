import { describe, expect, it } from 'vitest';
import { authored } from '../../src/index.ts';
import { fixture, project, sceneCalling, shadowcheck } from '../support/cli.ts';

const small = (kind, more = {}) => ({ kind, mapSize: authored(512), ...more });
const verdictsOf = ({ cases }) => Object.fromEntries(cases.map(({ topology, verdict }) => [topology, verdict]));
const provingGround = (scale) => sceneCalling('proving-ground.js', 'buildProvingGround', { scale });

function run(scene, topologies, checks, revision = '185', files = {}) {
  const scenes = { scene: { source: 'scene.js', topologies: Object.keys(topologies) } };
  const folder = project({ ...files, 'scene.js': scene, 'shadowcheck.config.json': { scenes, topologies } });
  return shadowcheck(folder, ['run', '--check', checks, '--size', '256x144', '--frames', '6', '--three', revision]);
}

async function expectAllPass(running) {
  const { report, output } = await running;
  expect(new Set(Object.values(verdictsOf(report))), output).toEqual(new Set(['pass']));
  return report;
}

describe('the proving ground', () => {
  it('fails as authored, and agrees with traced rays under each kind and filter of r185', async () => {
    const topologies = {
      bare: { kind: 'as-authored' },
      single: { kind: 'single' },
      basic: small('single', { filter: 'basic', reversedDepth: true }),
      vsm: small('single', { filter: 'vsm' }),
      csm: small('csm', { reversedDepth: true }),
      tile: small('tile', { filter: 'pcf-soft' }),
    };
    const { report, output } = await run(provingGround(1), topologies, 'truth');
    const passing = Object.fromEntries(Object.keys(topologies).map((name) => [name, 'pass']));
    expect(verdictsOf(report), output).toEqual({ ...passing, bare: 'fail' });
  });

  it.each([
    [0.01, '187', { csm: small('csm'), sun: { kind: 'sun' }, tile: small('tile', { reversedDepth: true }) }],
    [100, '188', { single: { kind: 'single' }, sun: { kind: 'sun', reversedDepth: true }, clipmap: small('clipmap') }],
  ])('agrees with traced rays at scale %d on r%s', async (scale, revision, topologies) => {
    await expectAllPass(run(provingGround(scale), topologies, 'truth', revision));
  });

  it('neither leaks nor trips a rule under the stock nodes', async () => {
    const topologies = { csm: small('csm', { cascades: authored(2) }), tile: small('tile'), sun: small('sun') };
    await expectAllPass(run(provingGround(1), topologies, 'lifecycle,rules', '186'));
  });
});

it('skips what the revision cannot do, with the reason', async () => {
  const topologies = {
    sun: { kind: 'sun' },
    reversed: { kind: 'tile', reversedDepth: true },
    blurred: { kind: 'tile', filter: 'vsm' },
  };
  const { report, output, code } = await run(provingGround(1), topologies, 'rules');
  expect(verdictsOf(report)).toEqual({ sun: 'skipped', reversed: 'skipped', blurred: 'skipped' });
  for (const reason of ['has no SunLight', 'cannot do reversed depth', 'cannot do VSM'])
    expect(output).toContain(reason);
  expect(code).toBe(3);
});

it('needs to be told which of several suns to take, and hands that one to a custom module', async () => {
  const scene = `import { yard } from ${JSON.stringify(fixture('kit/yard.js'))};
export default () => {
  const built = yard();
  const moon = Object.assign(built.sun.clone(), { name: 'moon' });
  moon.position.x *= -1;
  built.scene.add(moon);
  return built;
};`;
  const attach = `import { attachTile } from ${JSON.stringify(fixture('kit/stock-nodes.js'))};
export default ({ light, options }) => attachTile(light, { resolution: { width: options.side, height: options.side } });`;
  const topologies = {
    unsure: { kind: 'single' },
    wrong: { kind: 'csm', light: 'star' },
    own: { kind: 'custom', light: 'moon', module: 'attach.js', options: { side: authored(64) } },
  };
  const { code, output, report } = await run(scene, topologies, 'rules', '185', { 'attach.js': attach });
  expect(code).toBe(2);
  expect(output).toContain('2 suns: "sun", "moon"');
  expect(output).toContain('no sun named "star"');
  expect(report.cases.find(({ topology }) => topology === 'own').findings).toMatchObject([
    { rule: 'rules/tile-resolution', light: 'moon', message: expect.stringContaining('64x64') },
  ]);
});

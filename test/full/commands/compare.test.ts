import { describe, expect, test } from 'vitest';
import { FAULT_KINDS } from '../../../src/model/evidence/truth.ts';
import { fixture, project, shadowcheck, write } from '../../support/cli.ts';
import { CONFIG, read, rulesOf, TINY, tinyProject } from '../../support/tiny-project.ts';

const KINDS = ['single', 'csm', 'tile', 'clipmap'];
const COST = ['--topology', KINDS.join(), '--check', 'trace,cache', ...TINY];

// Cost is counted in draws, which small maps do not change.
const topologies = Object.fromEntries(
  KINDS.map((kind) => [kind, { kind, mapSize: { label: 'Authored', value: 256 } }]),
);
const projectOf = (name, scene = {}) =>
  project({ [CONFIG]: { scenes: { [name]: { source: fixture(`${name}.js`), ...scene } }, topologies } });
const candidateOf = ({ report }, topology) =>
  report.comparisons[0].candidates.find((each) => each.topology === topology);

test('a bounded courtyard needs one map', async () => {
  const folder = projectOf('courtyard');
  const compared = await shadowcheck(folder, ['compare', ...COST]);
  expect([compared.code, compared.report.comparisons[0].recommended]).toEqual([0, 'single']);
  expect(compared.output).toMatch(/^Topology +Verdict +Truth error +Shimmer +Draws/m);
  expect(compared.output).toMatch(/^ +Bottleneck: (update|traversal|receiver) /m);
  expect(read(folder, 'baselines/decisions/courtyard.md')).toContain('# Shadow topology for courtyard: single');

  write(folder, CONFIG, compared.report.comparisons[0].config);
  expect((await shadowcheck(folder, ['list', 'cases'])).output).toContain('courtyard/single');
});

test('a field in which everything deforms gets no cache', async () => {
  const compared = await shadowcheck(projectOf('field'), ['compare', ...COST]);
  expect(compared.report.comparisons[0].recommended).toBe('single');
  expect(candidateOf(compared, 'clipmap').reason).toMatch(/does not justify a cache|must clearly beat|It fails/);
});

describe('a still city', () => {
  const folder = projectOf('city', { topologies: ['clipmap'] });
  const judgeAgain = async () => rulesOf((await shadowcheck(folder, ['report'])).report.cases[0]);

  test('that uses a clipmap is warned, until a comparison has recommended one', async () => {
    const undecided = await shadowcheck(folder, ['run', '--check', 'resources', ...TINY]);
    expect([undecided.code, rulesOf(undecided.report.cases[0])]).toEqual([0, ['compare/undecided-cache']]);
    const { output } = await shadowcheck(folder, ['compare', ...COST, '--out', 'compared']);
    expect(output).toContain('Recommended for city: clipmap.');
    expect(await judgeAgain()).toEqual([]);
  });

  test('is warned again when its name is given to another scene', async () => {
    const record = JSON.parse(read(folder, 'baselines/decisions/city.json'));
    write(folder, 'baselines/decisions/city.json', { ...record, source: 'village.js' });
    expect(await judgeAgain()).toEqual(['compare/undecided-cache']);
  });

  test('keeps its report when the record is damaged', async () => {
    write(folder, 'baselines/decisions/city.json', '{');
    expect(await judgeAgain()).toEqual(['judge/input']);
  });
});

test('when none passes, none is recommended, and the gate is the bottleneck', async () => {
  const folder = tinyProject({ yard: '' }, { budgets: [{ label: 'Gated', metric: 'shadow.bytes', max: '1 KiB' }] });
  const compared = await shadowcheck(folder, ['compare', '--topology', 'single,csm', '--check', 'resources', ...TINY]);
  expect(compared).toMatchObject({ code: 1, output: expect.stringContaining('No topology passes the gates.') });
  expect(candidateOf(compared, 'csm').bottleneck.kind).toBe('memory');
});

test('rivals share the filter of a config in another folder, and the pasted config runs there', async () => {
  const mapSize = { label: 'Authored', value: 256 };
  const own = { kind: 'tile', mapSize, filter: 'basic', radius: { label: 'Authored', value: 2 } };
  const folder = tinyProject({ yard: '' });
  const scenes = { yard: { source: '../yard.js', topologies: ['own', 'clipmap'] } };
  write(folder, 'ci/config.json', { scenes, topologies: { ...topologies, own } });
  const flags = ['--config', 'ci/config.json', '--check', 'trace', ...TINY];
  const { report } = await shadowcheck(folder, ['compare', ...flags]);
  const single = JSON.parse(read(folder, 'reports/run.json')).cases.find(({ plan }) => plan.topology === 'single');
  expect(single.plan.topologyPlan).toMatchObject({ mapSize: 256, filter: 'basic', radius: 2 });
  expect(report.comparisons[0].reason).toMatch(/^single .* Its quality is unknown/);

  write(folder, 'ci/config.json', report.comparisons[0].config);
  const pasted = await shadowcheck(folder, ['run', ...flags]);
  expect([pasted.code, pasted.report.cases[0].numbers['topology.radius'].value]).toEqual([0, 2]);
});

test('a record that measured truth outlives a comparison that did not, and a rival in doubt is exit 3', async () => {
  const folder = tinyProject({ yard: '' }, { topologies });
  const compare = (checks) => shadowcheck(folder, ['compare', '--topology', 'single,csm', '--check', checks, ...TINY]);
  await compare('trace,truth');
  const record = read(folder, 'baselines/decisions/yard.md');
  expect((await compare('trace')).output).toContain('is kept');
  expect(read(folder, 'baselines/decisions/yard.md')).toBe(record);

  const budgets = [
    { label: 'Gated', metric: 'frame.cpu.p99', max: '60 s' },
    { label: 'Gated', metric: 'shadow.passes.max', max: 1 },
  ];
  write(folder, CONFIG, { ...JSON.parse(read(folder, CONFIG)), budgets });
  const { code, report } = await shadowcheck(folder, ['report']);
  expect([code, ...report.cases.map(({ verdict }) => verdict)]).toEqual([3, 'inconclusive', 'fail']);
});

test("a lamp's fault is named and decides nothing, and the audit lists the prices behind the cost", async () => {
  const scene = `import { SpotLight } from 'three/webgpu';
import { yard } from ${JSON.stringify(fixture('kit/yard.js'))};
export default () => {
  const built = yard();
  const lamp = Object.assign(new SpotLight(0xffffff, 200), { name: 'lamp', castShadow: true });
  lamp.position.set(5, 6, -2);
  lamp.shadow.bias = -0.5;
  built.scene.add(lamp);
  return built;
};`;
  const folder = project({ 'yard.js': scene });
  const flags = ['--topology', 'single', '--check', 'truth,trace', '--size', '256x144', '--frames', '2'];
  const { code, output } = await shadowcheck(folder, ['compare', 'yard.js', '--renderer', 'webgl', ...flags]);
  expect(code, output).toBe(0);
  expect(output).toMatch(/faults of lamp are left out[\s\S]*In your app, for .* error and \d+ shadow draws:/);
  expect((await shadowcheck(folder, ['audit'])).output).toMatch(/^compare\.drawTime +Authored +[\d.]+ ms/m);
});

test("a rival's truth ends at its first fault, unless the gates let that pass", async () => {
  const coarse = { single: { kind: 'single', mapSize: { label: 'Authored', value: 16 } } };
  const compare = async (waivers) => {
    const folder = tinyProject({ yard: '' }, { topologies: coarse, waivers });
    const flags = ['--topology', 'single', '--check', 'truth', '--size', '160x90', '--frames', '8'];
    const { report } = await shadowcheck(folder, ['compare', ...flags]);
    const { evidence } = JSON.parse(read(folder, 'reports/evidence/yard/single/evidence.json'));
    return { ...report.cases[0], reason: report.comparisons[0].reason, samples: evidence.parts.truth.samples.length };
  };
  const failed = await compare([]);
  expect(failed).toMatchObject({ verdict: 'fail', samples: 1, reason: expect.stringContaining('its first fault') });
  const waived = await compare(FAULT_KINDS.map((kind) => ({ rule: `truth/${kind}`, why: 'It is meant to be rough.' })));
  expect([waived.verdict, waived.samples > 1, waived.reason.includes('first fault')]).toEqual(['pass', true, false]);
});

import { expect, it } from 'vitest';
import { caseOf, failuresOf, fixture, project, sceneCalling, shadowcheck } from '../../support/cli.ts';

const gated = (metric, max, rest = {}) => ({ label: 'Gated', metric, max, why: 'the test says so', ...rest });
const verdictsOf = ({ budgets }) => Object.fromEntries(budgets.map(({ metric, verdict }) => [metric, verdict]));
const run = (config, args, files = {}) =>
  shadowcheck(project({ 'shadowcheck.config.json': config, ...files }), ['run', '--size', '32x18', ...args]);

it('fails a periodic hitch that the median hides, and judges no quantile on too few frames', async () => {
  const budgets = [
    gated('frame.cpu.p50', '60 s'),
    gated('frame.cpu.p99', '60 s'),
    gated('frame.gpu.p50', '60 s', { adapter: 'hardware' }),
    gated('frame.cpu.spikeShare', '1%'),
    gated('shadow.draws.mean', 1),
    gated('shadow.draws.max', 1),
  ];
  const { code, report } = await run({ scenes: { hitch: { source: fixture('workload/hitch.js') } }, budgets }, [
    '--check',
    'trace',
    '--frames',
    '40',
  ]);
  const result = caseOf(report, 'hitch');
  expect(code).toBe(1);
  expect(verdictsOf(result)).toEqual({
    'frame.cpu.p50': 'pass',
    'frame.cpu.p99': 'inconclusive',
    'frame.gpu.p50': 'skipped',
    'frame.cpu.spikeShare': 'fail',
    'shadow.draws.mean': 'pass',
    'shadow.draws.max': 'fail',
  });
  expect(failuresOf(result)).toMatchObject([
    { rule: 'trace/spike' },
    { rule: 'trace/workload', light: 'sun', frame: 5 },
  ]);
  const spikes = result.details.trace.spikes.filter(({ series }) => series === 'frame.cpu');
  expect(spikes.map(({ frame }) => frame)).toEqual(expect.arrayContaining([5, 15, 25, 35]));
  expect(result.numbers['frame.presented.max'].value).toBeGreaterThanOrEqual(150);
});

it("fails three cascades on a profile's textures and on bytes, and passes one map", async () => {
  const config = {
    scenes: { one: { source: fixture('workload/plates.js') }, three: { source: './csm.js' } },
    profile: { name: 'watch', limits: { maxSampledTexturesPerShaderStage: { label: 'Authored', value: 2 } } },
    budgets: [gated('shadow.bytes', '32 KiB')],
  };
  const files = { 'csm.js': sceneCalling('workload/plates.js', 'buildPlates', { node: 'csm' }) };
  const { code, report } = await run(config, ['--check', 'resources', '--frames', '1'], files);
  expect(code).toBe(1);
  expect(caseOf(report, 'one')).toMatchObject({
    verdict: 'pass',
    findings: [{ rule: 'resources/headroom', verdict: 'warn' }],
  });
  const failures = failuresOf(caseOf(report, 'three'));
  expect(failures.map(({ rule }) => rule).sort()).toEqual(['resources/bytes', 'resources/limit']);
  expect(failures.map(({ message }) => message).join()).toMatch(
    'needs 3 sampled textures in one shader stage, and the profile "watch" allows 2',
  );
});

it('sustains a trace for its duration, and judges the second half', async () => {
  const config = { scenes: { plates: { source: fixture('workload/plates.js') } } };
  const { code, report } = await run(config, ['--check', 'trace', '--sustain', '3']);
  const { numbers, details } = caseOf(report, 'plates');
  const presentedMs = details.trace.series['frame.presented'].values;
  expect(code).toBe(0);
  expect(presentedMs.reduce((a, b) => a + b)).toBeGreaterThan(2999);
  expect(numbers['frame.cpu.p50'].samples).toBe(presentedMs.length - details.trace.judgedFromFrame);
  expect(details.trace.judgedFromFrame).toBeGreaterThan(0);
  expect(numbers['frame.gpu.drift']).toMatchObject({ label: 'Derived', value: expect.any(Number) });
  expect(numbers['shadow.draws.mean'].value).toBe(5);
});

import { describe, expect, test } from 'vitest';
import { fixture, project, shadowcheck, write } from '../support/cli.ts';
import { CONFIG, read, rulesOf, TINY, tinyProject } from '../support/tiny-project.ts';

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

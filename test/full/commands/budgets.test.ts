import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { project, shadowcheck, write } from '../../support/cli.ts';
import { copyOf, editJson, read, rulesOf, TINY, tinyScene } from '../../support/tiny-project.ts';

const RUN = ['run', '--check', 'trace,resources', ...TINY];
const FILE = 'shadowcheck.config.ts';

const config = ({ mapSize = "authored(512, 'the yard is 8 m wide')", share = 0.25 } = {}) => `
  import { authored, defineConfig, derived, gated, measured } from 'shadowcheck';
  export default defineConfig({
    quantities: { textureAllowance: authored('16 MiB', 'the smallest phone') },
    scenes: { yard: { source: './yard.js', topologies: ['bounded'] } },
    topologies: { bounded: { kind: 'single', mapSize: ${mapSize} } },
    budgets: [
      gated('shadow.bytes', { max: derived('${share} * textureAllowance'), why: 'the rest is for materials' }),
      gated('frame.gpu.p95', { max: '1 ms', adapter: 'hardware', why: 'post needs the rest' }),
      measured('shadow.draws.mean', { tolerance: '5%', why: 'no silent growth' }),
    ],
  });`;

const passing = project({ 'yard.js': tinyScene(), [FILE]: config() });
const budgetOf = ({ report }, metric) => report.cases[0].budgets.find((budget) => budget.metric === metric);
let unapproved: object;

beforeAll(async () => {
  unapproved = await shadowcheck(passing, RUN);
  await shadowcheck(passing, ['approve']);
  expect((await shadowcheck(passing, ['report'])).code).toBe(0);
});

test('a Gated budget is judged at once, a Measured one waits for approval, and a narrowed one is skipped', () => {
  expect(unapproved.code).toBe(3);
  expect(budgetOf(unapproved, 'shadow.bytes')).toMatchObject({ verdict: 'pass', value: 512 * 512 * 8, limit: 2 ** 22 });
  expect(budgetOf(unapproved, 'shadow.draws.mean').verdict).toBe('inconclusive');
  expect(budgetOf(unapproved, 'frame.gpu.p95').verdict).toBe('skipped');
});

test('growth past a Measured budget is exit 1', async () => {
  const folder = copyOf(passing);
  write(folder, 'yard.js', tinyScene('scene.add(crate.clone().translateX(2))'));
  const grown = await shadowcheck(folder, RUN);
  expect(grown.code).toBe(1);
  expect(budgetOf(grown, 'shadow.draws.mean')).toMatchObject({ verdict: 'fail', value: 2, approved: 1 });
});

test('an unlabelled number is exit 2 for a run and for an audit, with the corrected line', async () => {
  const folder = copyOf(passing);
  write(folder, FILE, config({ mapSize: 512 }));
  for (const args of [RUN, ['audit']]) {
    const { code, output } = await shadowcheck(folder, args);
    expect(code).toBe(2);
    expect(output).toMatch(/topologies\.bounded\.mapSize has no label.*\n +mapSize: authored\(512, /);
  }
});

test('saved evidence is judged under an edited budget with no browser, and the edit is flagged', async () => {
  const folder = copyOf(passing);
  write(folder, FILE, config({ share: 0.1 }));
  const judged = await shadowcheck(folder, ['report'], { SHADOWCHECK_BROWSER: 'absent' });
  expect(judged.code).toBe(1);
  expect(budgetOf(judged, 'shadow.bytes')).toMatchObject({ verdict: 'fail', edited: true });
  expect(rulesOf(judged.report)).toEqual(['budget/edited']);
  expect((await shadowcheck(folder, ['audit'])).output).toMatch(/shadow\.bytes .*EDITED after the capture/);

  write(folder, FILE, config());
  expect(await shadowcheck(folder, ['report'])).toMatchObject({ code: 0, report: { findings: [] } });
});

describe('audit', () => {
  test('gives each label what it owes, in the terminal, Markdown and JSON', async () => {
    const folder = copyOf(passing);
    const { code, output } = await shadowcheck(folder, ['audit']);
    expect(code).toBe(0);
    for (const text of [output, read(folder, 'reports/audit.md')]) expect(text).toContain('the yard is 8 m wide');
    const { entries } = JSON.parse(read(folder, 'reports/audit.json'));
    const provenance = { device: 'software', resolution: '160x90', dpr: 1, scene: 'yard', trace: expect.any(String) };
    for (const entry of [
      { name: 'target.refreshHz', label: 'Authored', source: expect.stringContaining('default') },
      { name: 'budgets[0].max', label: 'Derived', inputs: { textureAllowance: 2 ** 24 } },
      { name: 'shadow.bytes', label: 'Measured', provenance },
      { name: 'shadow.bytes', label: 'Gated', verdict: 'pass', margin: 2 ** 21 },
      { name: 'shimmer.ratio', label: 'Gated', source: expect.stringContaining('built in') },
    ])
      expect(entries).toContainEqual(expect.objectContaining(entry));
  });

  test("lists a config's number that has changed since the capture", async () => {
    const folder = copyOf(passing);
    write(folder, FILE, config({ mapSize: 'authored(256)' }));
    const { code, output } = await shadowcheck(folder, ['audit']);
    expect([code, output]).toEqual([0, expect.stringMatching(/mapSize .*256 texels +EDITED after the capture/)]);
  });

  test('reads a config that was written after the run', async () => {
    const folder = copyOf(passing);
    editJson(join(folder, 'reports/run.json'), (run) => Object.assign(run, { config: null }));
    write(folder, FILE, config({ mapSize: 512 }));
    expect(await shadowcheck(folder, ['audit'])).toMatchObject({
      code: 2,
      output: expect.stringContaining('no label'),
    });
  });

  const derivedIn = ({ numbers }) => Object.values(numbers).find(({ label }) => label === 'Derived');
  test.each([
    ['It has no label', (judged) => Object.assign(judged.numbers, { 'shadow.bytes': 12 })],
    ['It is Measured, but lacks', (judged) => Object.assign(judged.provenance, { device: undefined })],
    ['Its formula gives', (judged) => Object.assign(derivedIn(judged), { value: 12345 })],
    ['It is Derived, but has no formula', (judged) => Object.assign(derivedIn(judged), { formula: undefined })],
  ])('fails with "%s"', async (problem, spoil) => {
    const folder = copyOf(passing);
    editJson(join(folder, 'reports/report.json'), ({ cases }) => spoil(cases[0]));
    expect(await shadowcheck(folder, ['audit'])).toMatchObject({ code: 1, output: expect.stringContaining(problem) });
  });
});

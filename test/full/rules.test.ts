import { readdirSync } from 'node:fs';
import { beforeAll, describe, expect, it } from 'vitest';
import { RULES } from '../../src/checks/rules/registry.ts';
import { caseOf, failuresOf, fixture, project, shadowcheck } from '../support/cli.ts';

const FAILING = [
  'csm-depth-range',
  'csm-ignored-update',
  'csm-lost-filter',
  'csm-lost-map-type',
  'csm-stale-frustums',
  'default-node-value',
  'disposed-light',
  'frozen-maps',
  'ignored-shadow-node',
  'late-attach',
  'live-map-size',
  'local-receiver-position',
  'node-direction',
  'outside-csm',
  'overlay-light',
  'reversed-far',
  'shadows-disabled',
  'shared-fit',
  'sun-unregistered',
  'tile-layers',
  'tile-replaced',
  'tile-reversed-depth',
  'tile-transmitted',
  'tile-vsm',
  'too-many-samplers',
  'unresized-map',
];

const trapOf = (id) => fixture(`rules/${id}.js`);
const findingOf = (result, id) => result.findings.find(({ rule }) => rule === `rules/${id}`);

async function runRules(sources, revision, files = {}, renderer = 'webgpu') {
  const scenes = Object.fromEntries(Object.entries(sources).map(([name, source]) => [name, { source }]));
  const folder = project({ ...files, 'shadowcheck.config.json': { scenes, renderers: [renderer] } });
  return shadowcheck(folder, ['run', '--check', 'rules', '--size', '160x90', '--frames', '5', '--three', revision]);
}

it('has one fixture for each rule', () => {
  expect(readdirSync(fixture('rules')).sort()).toEqual(RULES.map(({ id }) => `${id}.js`).sort());
});

const homeOf = ({ renderers, from }) => `${renderers[0]} ${from ? 186 : 185}`;

describe.each([
  ['webgpu', 185],
  ['webgpu', 186],
  ['webgl', 185],
])('the rules of %s on r%i', (renderer, revision) => {
  const ids = RULES.filter((rule) => homeOf(rule) === `${renderer} ${revision}`).map(({ id }) => id);
  let run: Awaited<ReturnType<typeof runRules>>;
  beforeAll(async () => {
    run = await runRules(Object.fromEntries(ids.map((id) => [id, trapOf(id)])), String(revision), {}, renderer);
  });

  it('fail the run', () => expect(run.code, run.output).toBe(1));

  it.each(ids)('%s is tripped by its fixture, and is the only rule that can fail it', (id) => {
    const result = caseOf(run.report, id);
    expect(findingOf(result, id)?.verdict).toBe(FAILING.includes(id) ? 'fail' : 'warn');
    expect(failuresOf(result).filter(({ rule }) => rule.startsWith('rules/') && rule !== `rules/${id}`)).toEqual([]);
    if (!FAILING.includes(id)) expect(failuresOf(result)).toEqual([]);
  });

  if (revision !== 185 || renderer !== 'webgpu') return;
  it('give hints that repair the scene', async () => {
    const ids = ['csm-depth-range', 'reversed-far'];
    const repaired = (id) => {
      const [, far] = findingOf(caseOf(run.report, id), id).hint.match(/to (?:at least )?([\d.]+)\.$/);
      return `import build from ${JSON.stringify(trapOf(id))};
export * from ${JSON.stringify(trapOf(id))};
export default (context) => {
  const built = build(context);
  built.sun.shadow.camera.far = ${far};
  return built;
};`;
    };
    const files = Object.fromEntries(ids.map((id) => [`${id}.js`, repaired(id)]));
    const { code, output } = await runRules(Object.fromEntries(ids.map((id) => [id, `${id}.js`])), '185', files);
    expect(code, output).toBe(0);
  });
});

it('says nothing of a small still scene, or of timestamps that are read back', async () => {
  const timed = `import { yard } from ${JSON.stringify(fixture('kit/yard.js'))};
export const rendererOptions = { trackTimestamp: true };
export default ({ renderer }) => ({ ...yard(), update: () => void renderer.resolveTimestampsAsync() });`;
  const { report } = await runRules({ timed: 'timed.js' }, '185', { 'timed.js': timed });
  expect(caseOf(report, 'timed')).toMatchObject({ verdict: 'pass', findings: [] });
});

it('passes on r188 the traps that three has since removed', async () => {
  const ids = ['csm-lost-filter', 'disposed-light', 'first-frame', 'live-map-size', 'tile-layers'];
  const { code, output, report } = await runRules(Object.fromEntries(ids.map((id) => [id, trapOf(id)])), '188');
  expect(code, output).toBe(0);
  for (const id of ids) expect(findingOf(caseOf(report, id), id)).toBeUndefined();
});

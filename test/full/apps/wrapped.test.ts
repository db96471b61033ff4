import { readdirSync } from 'node:fs';
import { beforeAll, expect, test } from 'vitest';
import { buildApps, outcomeOf, runApps } from '../../support/apps.ts';
import { caseOf, fixture, REVISIONS } from '../../support/cli.ts';
import { serveFolder } from '../../support/serve.ts';

const SMALL = ['--size', '320x180', '--frames', '6'];
const SHIMMERING = 'case=shimmer-follow-camera';

let site: string;
beforeAll(async () => {
  site = await buildApps(['wrapped']);
});

/** Each app is given as its query and its settings. */
async function runWrapped(apps) {
  const url = await serveFolder(site);
  const scenes = Object.entries(apps).map(([name, { query, ...settings }]) => [
    name,
    { source: `${url}wrapped/?${query}`, ...settings },
  ]);
  return runApps(Object.fromEntries(scenes), SMALL);
}

test('each reported fault fails as a minified app with its kind, and each repair passes', async () => {
  const names = readdirSync(fixture('cases')).map((file) => file.replace('.js', ''));
  const kindOf = (name) => name.split('-')[0];
  const apps = names.flatMap((name) => {
    const checks = [{ shimmer: 'shimmer', leak: 'lifecycle' }[kindOf(name)] ?? 'truth'];
    return [
      [name, { query: `case=${name}`, checks }],
      [`${name}-repaired`, { query: `case=${name}&repaired`, checks }],
    ];
  });
  const { code, report } = await runWrapped(Object.fromEntries(apps));
  expect(code).toBe(1);
  for (const name of names) {
    expect.soft(outcomeOf(report, name), name).toBe(kindOf(name));
    expect.soft(outcomeOf(report, `${name}-repaired`), name).toBe('pass');
  }
});

test("the pan reaches an app's sun however the app loads and draws, or the check says that it cannot", async () => {
  const habits = ['timer-loop', 'capped-loop', 'fixed-step', 'on-demand', 'late-casters', 'splash-screen'];
  const apps = [...habits, 'only-once'].map((habit) => [
    habit,
    { query: `${SHIMMERING}&habit=${habit}`, checks: ['shimmer'] },
  ]);
  const { report } = await runWrapped(Object.fromEntries(apps));
  for (const habit of habits) expect.soft(outcomeOf(report, habit), habit).toBe('shimmer');
  expect(caseOf(report, 'only-once')).toMatchObject({
    checks: [{ verdict: 'skipped' }],
    notes: expect.arrayContaining([expect.stringMatching(/not measured.*draws no frame when its camera moves/)]),
  });
});

test('a good app passes, whatever else it draws and whenever it draws it', async () => {
  const habits = ['awaiting-loop', 'hud-and-minimap', 'mirror-and-environment', 'temporal-anti-aliasing'];
  const apps = habits.map((habit) => [
    habit,
    { query: `case=stale-moving-caster&repaired&habit=${habit}`, checks: ['truth'] },
  ]);
  const { report } = await runWrapped(Object.fromEntries(apps));
  for (const habit of habits) expect.soft(outcomeOf(report, habit), habit).toBe('pass');
  expect(caseOf(report, 'hud-and-minimap').notes[1]).toMatch(/^Checked scene "#1" through camera "#1".*"map"/);
});

test.each(REVISIONS.slice(1))('an app that draws through render targets is followed on r%s', async (revision) => {
  const url = await serveFolder(await buildApps(['wrapped'], revision));
  const habits = ['temporal-anti-aliasing', 'mirror-and-environment'];
  const apps = habits.map((habit) => [habit, `${url}wrapped/?case=detachment-depth-bias&habit=${habit}`]);
  const { report } = await runApps(Object.fromEntries(apps), ['--check', 'truth', '--size', '160x90', '--frames', '1']);
  for (const habit of habits) {
    expect.soft([caseOf(report, habit).environment?.three, outcomeOf(report, habit)]).toEqual([revision, 'detachment']);
  }
});

test('the config gives steps, a condition, a camera, views and a path', async () => {
  const stale = 'case=stale-moving-caster';
  const above = { position: [0, 12, 1], target: [0, 0, 0] };
  const { report } = await runWrapped({
    menu: {
      query: `${stale}&habit=menu`,
      steps: [{ waitFor: '#play' }, { click: '#play' }, { evaluate: 'window.hasBegun = true' }, { press: 'Enter' }],
      ready: 'hasBegun',
      views: { above },
      checks: ['truth'],
    },
    walk: { query: `${SHIMMERING}&habit=sun-after-a-player`, steps: [{ hold: 'w' }], checks: ['shimmer'] },
    map: { query: `${SHIMMERING}&habit=hud-and-minimap`, camera: 'map', checks: ['shimmer'] },
    still: { query: `${SHIMMERING}&habit=many-casters`, checks: ['rules'] },
    flown: {
      query: `${SHIMMERING}&habit=many-casters`,
      path: [above, { ...above, position: [5, 3, 5] }],
      checks: ['rules'],
      frames: 6,
    },
  });
  expect(outcomeOf(report, 'menu')).toBe('stale');
  expect(caseOf(report, 'menu').pictures.some(({ file }) => file.startsWith('above.'))).toBe(true);
  expect(outcomeOf(report, 'walk')).toBe('shimmer');
  // The sun follows the main camera, which stays put, so nothing is measured.
  expect(outcomeOf(report, 'map')).toBe('skipped');
  const redraws = (scene) => caseOf(report, scene).findings.some(({ kind }) => kind === 'redraw');
  expect([redraws('still'), redraws('flown')]).toEqual([true, false]);
});

test("it audits the cache of an app that uses shadowcheck's node", async () => {
  const { code, report } = await runWrapped({
    clipmap: { query: 'case=stale-moving-caster&habit=clipmap', checks: ['cache'] },
  });
  expect(code).toBe(0);
  expect(report.cases[0].numbers['cache.reuse'].value).toBeGreaterThan(0.9);
  expect(report.cases[0].numbers['cache.commits.mean'].value).toBeGreaterThan(0);
});

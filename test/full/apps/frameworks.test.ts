import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { buildApps, outcomeOf, runApps, serveWithThree } from '../../support/apps.ts';
import { caseOf, fixture, project, REVISIONS, ROOT } from '../../support/cli.ts';
import { serveFolder, vacantUrl } from '../../support/serve.ts';

const SMALL = ['--size', '256x144', '--frames', '4'];
const PLAIN = { 'index.html': readFileSync(fixture('apps/import-map/index.html')) };

let site: string;
beforeAll(async () => {
  site = await buildApps(['orbit', 'fiber']);
});

test('it finds faults under orbit controls and in React Three Fiber', async () => {
  const url = await serveFolder(site);
  const { report } = await runApps(
    {
      orbit: { source: `${url}orbit/?unsnapped`, checks: ['shimmer'] },
      detached: { source: `${url}fiber/?detached`, checks: ['truth'] },
      demand: { source: `${url}fiber/?demand`, checks: ['truth', 'shimmer'] },
    },
    SMALL,
  );
  const outcomes = ['orbit', 'detached', 'demand'].map((scene) => outcomeOf(report, scene));
  expect(outcomes).toEqual(['shimmer', 'detachment', 'pass']);
});

test.each(REVISIONS.slice(1))(
  'it finds faults under post-processing and in React Three Fiber on r%s',
  async (revision) => {
    const url = await serveFolder(await buildApps(['orbit', 'fiber'], revision));
    const apps = {
      orbit: { source: `${url}orbit/?unsnapped`, checks: ['shimmer'] },
      fiber: { source: `${url}fiber/?detached&demand`, checks: ['truth'] },
    };
    const { report } = await runApps(apps, ['--size', '256x144', '--frames', '1']);
    expect(report.cases.map(({ environment }) => environment?.three)).toEqual([revision, revision]);
    expect(['orbit', 'fiber'].map((scene) => outcomeOf(report, scene))).toEqual(['shimmer', 'detachment']);
  },
);

test('it follows a page with an import map on every revision', async () => {
  const apps = await Promise.all(REVISIONS.map(async (revision) => [revision, await serveWithThree(PLAIN, revision)]));
  const { code, report } = await runApps(Object.fromEntries(apps), ['--check', 'truth,trace', ...SMALL]);
  expect(code).toBe(0);
  for (const revision of REVISIONS) {
    const { environment, numbers } = caseOf(report, revision);
    expect([environment.three, numbers['shadow.draws.mean'].value]).toEqual([revision, 3]);
  }
});

test('two runs give identical goldens of apps that read clocks, frame counts and random numbers', async () => {
  const apps = { plain: await serveWithThree(PLAIN), fiber: `${await serveFolder(site)}fiber/` };
  async function goldens() {
    const { folder, report } = await runApps(apps, ['--check', 'golden', ...SMALL]);
    return report.cases.flatMap((result) => {
      const evidence = join(folder, 'reports', result.folder);
      const pictures = readdirSync(evidence).filter((file) => file.endsWith('.png'));
      return pictures.map((file) => readFileSync(join(evidence, file), 'base64'));
    });
  }
  const first = await goldens();
  expect(new Set(first).size).toBe(4);
  expect(await goldens()).toEqual(first);
});

test("it starts a config's dev server, and stops it", async () => {
  const url = await vacantUrl();
  const folder = project({
    'vite.config.mjs': `export default ${JSON.stringify({ root: fixture('apps/orbit'), cacheDir: project() })}`,
  });
  const command = `vite --config "${join(folder, 'vite.config.mjs')}" --host 127.0.0.1 --port ${new URL(url).port}`;
  const dev = { source: `${url}?unsnapped`, webServer: { command, cwd: ROOT } };
  const { report } = await runApps({ dev }, ['--check', 'shimmer', ...SMALL]);
  expect(outcomeOf(report, 'dev')).toBe('shimmer');
  await expect(fetch(url)).rejects.toThrow();
});

test('the config chooses among several scenes', async () => {
  const twoScenes = String(PLAIN['index.html'])
    .replace(
      'renderer.setAnimationLoop(',
      `const annex = scene.clone();
      [scene.name, annex.name] = ['yard', 'annex'];
      annex.children[0].shadow.bias = -0.004;
      renderer.setAnimationLoop(`,
    )
    .replace('renderer.render(scene, camera);', 'renderer.render(annex, camera); renderer.render(scene, camera);');
  const source = await serveWithThree({ 'index.html': twoScenes });
  const apps = { yard: { source, scene: 'yard' }, annex: { source, scene: 'annex' } };
  const { report } = await runApps(apps, ['--check', 'truth', ...SMALL]);
  expect(['yard', 'annex'].map((scene) => outcomeOf(report, scene))).toEqual(['pass', 'detachment']);
});

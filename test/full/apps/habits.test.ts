import { once } from 'node:events';
import { createServer } from 'node:http';
import sirv from 'sirv';
import { afterAll, expect, test } from 'vitest';
import { outcomeOf, runApps } from '../../support/apps.ts';
import { caseOf, fixture, runScenes, threeFolder } from '../../support/cli.ts';
import { vacantUrl } from '../../support/serve.ts';
import { tinyScene } from '../../support/tiny-project.ts';

const [habits, three] = [fixture('apps/habits'), threeFolder('185')].map((folder) => sirv(folder, { dev: true }));
let polls = 0;
const server = createServer((request, response) => {
  if (request.url.startsWith('/token')) return response.end(JSON.stringify({ issuedAtMs: Date.now() }));
  if (request.url !== '/poll') return habits(request, response, () => three(request, response));
  polls++;
  setTimeout(() => response.end(), 3000);
}).listen(0, '127.0.0.1');
await once(server, 'listening');
afterAll(() => void server.close());

/** Each habit, with the outcome that it should have and any further config. */
async function expectOutcomes(cases, check, flags = []) {
  const sceneOf = ([habit, , config]) => ({ source: `http://127.0.0.1:${server.address().port}/?${habit}`, ...config });
  const apps = Object.fromEntries(Object.entries(cases).map(([name, each]) => [name, sceneOf(each)]));
  const run = await runApps(apps, ['--check', check, '--size', '256x144', '--frames', '4', '--workers', '1', ...flags]);
  const outcomes = Object.keys(cases).map((name) => outcomeOf(run.report, name));
  expect(outcomes, run.output).toEqual(Object.values(cases).map(([, outcome]) => outcome));
  return (name) => caseOf(run.report, name).notes.join('\n');
}

test('later times are reached in short frames, on every clock', () =>
  expectOutcomes(
    {
      chase: ['time/chaseCamera', 'pass'],
      tween: ['time/cappedTween', 'missing'],
      animation: ['time/webAnimation', 'missing'],
      audio: ['time/audioClock', 'missing', { steps: [{ press: 'Enter' }] }],
      video: ['time/videoClock', 'missing'],
    },
    'truth',
  ));

test('a day is followed into the night, when its lamps show', () =>
  expectOutcomes({ sound: ['time/soundLamp', 'pass'], detached: ['time/detachedLamp', 'detachment'] }, 'truth'));

test("a module's camera moves on with its sun, and one too slow to follow does not pass", async () => {
  const sources = {
    followed: tinyScene(`const walked = ({ time }) => 3 * Math.sin(time / 20);
      floor.scale.setScalar(5);
      scene.add(sun.target, crate.clone().translateX(-4));
      Object.assign(sun.shadow.camera, { left: -12, right: 12, top: 12, bottom: -12, near: -20 });
      sun.shadow.mapSize.setScalar(1024);
      let cameraTime = 0;
      return { scene, camera,
        moveCamera(tick) { cameraTime = tick.time; camera.position.x = 3 + walked(tick); },
        update({ time }) { sun.shadow.bias = time === cameraTime ? 0 : -0.02; } }`),
    slow: tinyScene(`return { scene, camera, update({ time }) {
      for (const start = performance.now(); time > 1 && performance.now() < start + 100; ); } }`),
  };
  const { report } = await runScenes(sources, [
    '--check',
    'truth',
    '--size',
    '160x90',
    '--frames',
    '2',
    '--timeout',
    '3',
  ]);
  expect(['followed', 'slow'].map((name) => outcomeOf(report, name))).toEqual(['pass', 'inconclusive']);
  expect(caseOf(report, 'followed').notes).toEqual(['Judged 2 casters and 1 shadow-casting light.']);
  expect(caseOf(report, 'slow').findings[0].message).toMatch(/looked only \d+ s ahead/);
});

test('a fixed date expires no cookie, and gives way to the real one where a server disagrees', async () => {
  const notesOf = await expectOutcomes(
    { cookie: ['time/datedCookie', 'pass'], token: ['time/datedToken', 'pass'] },
    'rules',
  );
  expect(['cookie', 'token'].map((name) => notesOf(name).includes('the real one'))).toEqual([false, true]);
});

test('the app is judged once it has loaded, and not on its intro', async () => {
  const notesOf = await expectOutcomes(
    {
      sliced: ['loading/sliced', 'pass'],
      poll: ['loading/longPoll', 'pass'],
      worker: ['loading/introBeforeWorker', 'detachment'],
      physics: ['loading/freeRunningWorker', 'detachment'],
      scene: ['loading/introScene', 'detachment'],
      grown: ['loading/growingIn', 'detachment'],
      empty: ['loading/droppingIn', 'detachment'],
    },
    'truth',
  );
  expect(notesOf('worker')).toMatch(
    /^Judged 4 casters and 1 shadow-casting light, from [\d.]+ s after the app started.$/,
  );
  expect(notesOf('scene')).toMatch(/had 4 casters.*\{ wait: \d+ \}/);
  expect(notesOf('grown')).toMatch(/^Judged 3 casters .* from 1\.\d s/);
  expect(polls).toBeGreaterThan(1);
});

test('requests that are made again and again are not waited for', async () =>
  expectOutcomes({ polls: [`loading/tightPolls#${await vacantUrl()}`, 'detachment'] }, 'truth'));

test('steps can wait and drag', async () => {
  const notesOf = await expectOutcomes(
    {
      waited: ['loading/introScene', 'detachment', { steps: [{ wait: 21 }] }],
      dragged: ['loading/slider', 'detachment', { steps: [{ drag: { from: [0.1, 0.5], to: [0.9, 0.5] } }] }],
      nudged: ['loading/slider', 'pass', { steps: [{ drag: { from: [0.1, 0.5], to: [0.3, 0.5] } }] }],
    },
    'truth',
  );
  expect(notesOf('waited')).toMatch(/^Judged 4 casters .* from 21\.\d s/);
});

test('a button that only a desktop window shows is clicked, with a step or without', () =>
  expectOutcomes(
    {
      menu: ['visiting/desktopMenu', 'detachment', { steps: [{ click: '#first' }, { click: '#second' }] }],
      unasked: ['visiting/desktopMenu', 'detachment'],
    },
    'truth',
  ));

test('a page that scrolls is judged to its end, and a step turns the wheel', async () => {
  const notesOf = await expectOutcomes(
    {
      page: ['visiting/scrolledOutOfTheMap', 'missing'],
      sound: ['visiting/scrolledWithinTheMap', 'pass'],
      panel: ['visiting/scrolledPanel', 'missing'],
      wheel: ['visiting/wheel', 'missing', { steps: [{ scroll: 3 }] }],
      unturned: ['visiting/wheel', 'pass'],
    },
    'truth',
  );
  expect(['sound', 'unturned'].map((name) => notesOf(name).includes('The page scrolls'))).toEqual([true, false]);
});

test('a page with nothing to check is started or scrolled, and does without sounds and foreign textures', async () => {
  const notesOf = await expectOutcomes(
    {
      started: ['visiting/startScreens', 'detachment'],
      below: ['visiting/belowTheFold', 'detachment'],
      menu: ['visiting/menuOverScene', 'pass'],
      extras: [`visiting/missingExtras#${await vacantUrl()}`, 'pass'],
    },
    'truth',
  );
  expect(notesOf('started')).toContain('used "Start game" and used "Press Space to begin"');
  expect(notesOf('menu')).toContain('still shows "Play"');
  expect(notesOf('extras')).toContain('is checked without it');
});

test('a page that reloads itself for ever is refused for that', async () => {
  const { code, output } = await runApps(
    { app: `http://127.0.0.1:${server.address().port}/?loading/reloadsForEver` },
    [],
  );
  expect([code, output]).toEqual([2, expect.stringContaining('went to a new document more than')]);
});

test("a game's clock is not taken for progress in loading", async () => {
  const app = `http://127.0.0.1:${server.address().port}/?loading/emptyLot`;
  // If it were, the test would time out first.
  const { code, output } = await runApps({ app }, ['--timeout', '900', '--size', '64x36', '--check', 'rules']);
  expect([code, output]).toEqual([2, expect.stringContaining('no mesh that casts a shadow')]);
});

test('a camera whose matrices the app writes is moved like any other', async () => {
  const notesOf = await expectOutcomes(
    {
      local: ['walking/byMatrix', 'shimmer'],
      world: ['walking/byWorldMatrix', 'shimmer'],
      snapped: ['walking/snappedByWorldMatrix', 'pass'],
    },
    'truth,shimmer',
  );
  expect(notesOf('snapped')).not.toMatch(/not measured/);
});

test('a sun that follows a player is measured by walking, or said not to be', async () => {
  const notesOf = await expectOutcomes(
    {
      unsnapped: ['walking/unsnapped', 'shimmer'],
      sideways: ['walking/sideways', 'shimmer'],
      snapped: ['walking/snapped', 'pass'],
      unusual: ['walking/unusualKey', 'pass'],
    },
    'shimmer,rules',
  );
  expect(['snapped', 'unusual'].map((name) => /not measured.*--hold/.test(notesOf(name)))).toEqual([false, true]);
  await expectOutcomes({ held: ['walking/unusualKey', 'shimmer'] }, 'shimmer', ['--hold', 'KeyI']);
});

test('orbit views are judged unless the app overrules its controls', () =>
  expectOutcomes({ idle: ['walking/idleOrbit', 'missing'], overruled: ['walking/overruledOrbit', 'pass'] }, 'truth'));

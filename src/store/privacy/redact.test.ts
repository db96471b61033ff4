import { homedir } from 'node:os';
import { expect, test } from 'vitest';
import { pathShortener } from './local-paths.ts';
import { redactor, storedEvidence } from './redact.ts';

const planOf = (source) => ({
  id: 'game/as-authored',
  scene: 'game',
  topology: 'as-authored',
  source: { kind: 'url', url: 'http://localhost:5173/play', ...source },
  topologyPlan: { kind: 'custom', module: '/work/node.js', options: { key: 'abc' } },
  target: { width: 64, height: 36, dpr: 1, refreshHz: 60 },
  views: {},
  checks: ['truth'],
  frames: 2,
  warmupFrames: 4,
  seed: 1,
  adapter: 'software',
  threePath: '/work/three',
  timeoutSeconds: 60,
});

test('a field that nobody has listed is not stored', () => {
  const plan = { ...planOf({ url: 'https://me:pw@a.test/play?k=v#h', invented: 'x' }), invented: 'x' };
  const stored = storedEvidence({ plan, environment: null, notes: [], setup: {}, problems: [], parts: {} }).plan;
  const { threePath: _, ...listed } = planOf({ url: 'https://a.test/play' });
  expect(stored).toEqual({ ...listed, topologyPlan: { kind: 'custom' } });
});

test.each([
  [{}, 'HTTP 403 for https://u:p@cdn.test/a.glb?sig=x&y=1.', 'HTTP 403 for https://cdn.test/a.glb.'],
  [{}, 'could not load /a.glb?sig=x, so', 'could not load /a.glb, so'],
  [{}, 'Is it lit? The camera "#1" is not.', 'Is it lit? The camera "#1" is not.'],
  [{ url: 'http://a.test/?key=open sesame' }, 'at http://a.test/?key=open sesame: no', 'at http://a.test/: no'],
  [{ url: 'http://a.test/#key=open%20sesame' }, 'bad key open sesame', 'bad key …'],
  [{ url: 'http://anna:p%40ss@a.test/' }, 'anna, p@ss is wrong', '…, … is wrong'],
  [{ steps: [{ evaluate: "renderer.login('swordfish')" }] }, 'The renderer got swordfish', 'The renderer got …'],
  [{ webServer: { command: 'serve --key sk_live_1 --port 5173' } }, 'sk_live_1 at 5173', '… at 5173'],
  [{ invented: { by: 'Bearer eyJhbGci0' } }, 'bad token eyJhbGci0', 'bad token …'],
])('under %j, "%s" is shown as "%s"', (source, message, shown) => {
  expect(redactor(planOf(source))(message)).toBe(shown);
});

test.each([
  ['in /srv/my game/src/a.js:1', 'in src/a.js:1'],
  ['in /srv/my game.', 'in ..'],
  ['"/srv/other/a.js"', '"../other/a.js"'],
  ['http://127.0.0.1:80/files/srv/my%20game/a.png', 'a.png'],
  [`${homedir()}/a.glb`, '~/a.glb'],
  ['/srvs/a.js http://a.test/srv/a.js', '/srvs/a.js http://a.test/srv/a.js'],
])('the path in %s becomes relative', (text, shown) => {
  expect(pathShortener('/srv/my game')(text)).toBe(shown);
});

import { homedir } from 'node:os';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { project } from '../../../test/support/cli.ts';
import { pathShortener } from './local-paths.ts';
import { AnswerFilter, redactor, storedEvidence } from './redact.ts';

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
  [{ secrets: ['a1b2c3d4e5f6a7b8c9d0e1f2'] }, 'bad token A1B2C3D4E5F6A7B8C9 (cut)', 'bad token … (cut)'],
  [{ secrets: ['open "sesame" now'] }, 'open%20%22sesame%22%20now, open \\"sesame\\" now', '…, …'],
  [{ url: 'http://anna:swordfish@a.test/' }, `Basic ${btoa('anna:swordfish')}`, 'Basic …'],
  [{ url: 'http://a.test/?renderer=webgpu&sun=directional' }, 'webgpu, directional', 'webgpu, directional'],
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

test('every value of a saved login is withheld, however large', () => {
  const state = {
    cookies: [{ name: 'session', value: encodeURIComponent('{"id":"cookie7"}'), domain: 'localhost' }],
    origins: [
      {
        localStorage: [{ name: 'game', value: JSON.stringify({ token: 'storage7', map: 'x1'.repeat(500_000) }) }],
        indexedDB: [{ name: 'auth', stores: [{ records: [{ value: { user: { name: 'database7' } } }] }] }],
      },
    ],
  };
  const storageState = join(project({ 'state.json': state }), 'state.json');
  expect(redactor(planOf({ storageState }))('session cookie7, storage7, database7')).toBe('session …, …, …');
});

test("a page's answers lose their secrets and stay apart, and the page hears its own names again", () => {
  const plan = { ...planOf({ url: 'http://a.test/?a=first7&b=second7&level=orchard' }), waivedNames: ['orchard'] };
  const filter = new AnswerFilter(redactor(plan));
  const line = JSON.stringify({ first7: 'see "/a?b=c" and second7' });
  const answer = { lights: ['lamp first7', 'lamp second7', 'lamp first7', 'orchard'], line, pixels: Uint8Array.of(1) };
  expect(filter.fromPage(answer)).toEqual({
    lights: ['lamp …', 'lamp … (2)', 'lamp …', 'orchard'],
    line: JSON.stringify({ '…': 'see "/a" and …' }),
    pixels: Uint8Array.of(1),
  });
  expect(filter.toPage([{ view: 'lamp … (2)' }])).toEqual([{ view: 'lamp second7' }]);
});

import { once } from 'node:events';
import { createServer } from 'node:http';
import sirv from 'sirv';
import { expect, onTestFinished, test } from 'vitest';
import { project, shadowcheck, threeFolder } from '../../support/cli.ts';
import { startShadowcheck } from '../../support/running-cli.ts';
import { read, rulesOf } from '../../support/tiny-project.ts';
import { yardApp } from '../../support/yard-app.ts';

const SMALL = ['--size', '160x90', '--frames', '4'];

async function serveCounting(html) {
  const three = sirv(threeFolder('185'), { dev: true });
  const app = { loads: 0 };
  const server = createServer((request, response) => {
    if (request.url !== '/') return three(request, response);
    app.loads++;
    response.writeHead(200, { 'Content-Type': 'text/html' }).end(html);
  });
  onTestFinished(() => void server.close());
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return Object.assign(app, { url: `http://127.0.0.1:${server.address().port}/` });
}

const SPINS = 'update = (timeMs) => { crate.rotation.y = timeMs / 900; }';
const LEAKS = `update = () => renderer.initTexture(Object.assign(new THREE.DataTexture(new Uint8Array(4)), { needsUpdate: true }))`;
const NIGHTFALL = `update = (timeMs) => { sun.visible = timeMs < 60_000; if (sun.visible) renderer.initTexture(Object.assign(new THREE.DataTexture(new Uint8Array(4)), { needsUpdate: true })); }`;
const ARRIVES = `update = (timeMs) => {
  if (timeMs < 2500) floor.add(new THREE.Mesh(new THREE.BoxGeometry().translate(0, -1, 0), floor.material)); }`;
const LATE_BIAS = 'update = (timeMs) => { sun.shadow.bias = timeMs > 60_000 ? -0.004 : 0; }';
const frozenAfter = (ms) => `update = (timeMs) => {
  if (timeMs >= ${ms} && renderer.shadowMap.autoUpdate) Object.assign(renderer.shadowMap, { autoUpdate: false, needsUpdate: true });
  camera.position.y += 1e-5; }`;

test.each([
  ['a sound app', yardApp(SPINS), 1, []],
  ['a leak', yardApp(LEAKS), 1, ['leak']],
  ['a leak that ends within the minutes that truth plays', yardApp(NIGHTFALL), 1, ['leak']],
  ['a level that takes a while to arrive', yardApp(ARRIVES), 1, []],
  ['a fault that comes late', yardApp(LATE_BIAS), 1, ['detachment']],
  ['a map that is frozen from the start', yardApp(frozenAfter(0)), 1, []],
  ['a map that is frozen while no check draws it', yardApp(frozenAfter(400)), 2, []],
  ['WebGPU, whose trace needs its own page', yardApp(SPINS, { isNode: true }), 2, []],
])('the checks share a page: %s', async (_, html, loads, kinds) => {
  const app = await serveCounting(html);
  const { report, output } = await shadowcheck(project(), ['run', app.url, ...SMALL]);
  const [{ findings, numbers }] = report.cases;
  const faults = findings.filter(({ verdict }) => verdict !== 'warn').map(({ kind }) => kind);
  expect([app.loads, faults], output).toEqual([loads, kinds]);
  if (!html.includes('autoUpdate')) expect(numbers['shadow.draws.mean'].value).toBe(1);
});

test('a run that times out keeps the checks that had finished, and does not pass', async () => {
  const { url } = await serveCounting(yardApp('update = (timeMs) => { while (timeMs > 20_000); }'));
  const flags = ['--check', 'truth,rules', '--timeout', '10', ...SMALL];
  const { report, code } = await shadowcheck(project(), ['run', url, ...flags]);
  expect([code, rulesOf(report.cases[0])]).toEqual([3, ['capture/timeout']]);
  expect(report.cases[0].checks.map(({ verdict }) => verdict)).toEqual(['inconclusive', 'pass']);
});

test('a fault is printed when it is found, and a run that is stopped keeps it', async () => {
  const { url } = await serveCounting(
    yardApp('sun.shadow.bias = -0.004; update = (timeMs) => { while (timeMs > 5000); }'),
  );
  const scenes = { first: { source: url }, second: { source: url } };
  const folder = project({ 'shadowcheck.config.json': { scenes } });
  // Both checks look further ahead than the app lives, so neither can finish before the signal comes.
  const cli = startShadowcheck(folder, ['run', '--check', 'truth,lifecycle', ...SMALL]);
  await cli.printed('found truth/detachment');
  cli.kill('SIGINT');
  expect(await cli.ended()).toMatchObject({ code: 130, leftovers: [] });
  const { cases } = JSON.parse(read(folder, 'reports/report.json'));
  expect(cases.map(({ verdict }) => verdict)).toEqual(['fail', 'inconclusive']);
  expect(rulesOf(cases[0])).toEqual(expect.arrayContaining(['truth/detachment', 'capture/stopped']));
  expect(cases[0].checks.map(({ verdict }) => verdict)).toEqual(['fail', 'inconclusive']);
  expect((await shadowcheck(folder, ['approve'])).code).not.toBe(0);
});

import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { describe, expect, onTestFinished, test } from 'vitest';
import { caseOf, project, ROOT, shadowcheck } from '../../support/cli.ts';
import { startShadowcheck } from '../../support/running-cli.ts';
import { contentsOf, read, rulesOf, TINY, tinyProject, tinyScene } from '../../support/tiny-project.ts';

const RUN = ['run', '--check', 'resources', ...TINY];

test.each([
  [
    'an unasked fallback to WebGL',
    3,
    'capture/no-webgpu',
    `${tinyScene()} navigator.gpu.requestAdapter = async () => null;`,
  ],
  [
    'a validation error',
    1,
    'capture/validation',
    tinyScene('renderer.backend.device.createBuffer({ size: 4, usage: 0 })'),
  ],
  ['a blank frame', 3, 'capture/blank', tinyScene('camera.lookAt(0, 99, 0)')],
  [
    'a lost device',
    3,
    'capture/device-lost',
    tinyScene('scene.onAfterRender = () => renderer.backend.device.destroy()'),
  ],
])('%s is exit %i', async (_, exitCode, rule, source) => {
  const { code, report } = await shadowcheck(project({ 'a.js': source }), ['run', 'a.js', '--check', 'truth', ...TINY]);
  expect([code, rulesOf(report.cases[0])[0]]).toEqual([exitCode, rule]);
});

describe.skipIf(process.platform === 'win32')('while a scene loops forever', () => {
  /** Starts a run, and returns once its first scene has entered the loop. */
  async function stuckRun() {
    const server = createServer((_, response) => response.writeHead(200, { 'Access-Control-Allow-Origin': '*' }).end());
    onTestFinished(() => void server.close());
    await once(server.listen(0, '127.0.0.1'), 'listening');
    const stuck = `const request = new XMLHttpRequest();
      request.open('GET', 'http://127.0.0.1:${server.address().port}', false);
      request.send();
      for (;;);`;
    const folder = tinyProject({ stuck, sound: '' });
    const cli = startShadowcheck(folder, [...RUN, '--timeout', '500', '--workers', '1']);
    await once(server, 'request');
    return { folder, cli };
  }

  test.each([
    ['tab', /--type=renderer/],
    ['browser', /^(?!.*--type=).*--remote-debugging-pipe/],
  ])('a killed %s ends that case alone', async (_, command) => {
    const { folder, cli } = await stuckRun();
    const victims = cli.processes().filter((child) => command.test(child.command));
    for (const { pid } of victims) process.kill(pid, 'SIGKILL');
    expect(await cli.ended()).toMatchObject({ code: 3, leftovers: [] });
    const report = JSON.parse(read(folder, 'reports/report.json'));
    expect(rulesOf(caseOf(report, 'stuck'))).toEqual(['capture/crash']);
    expect(caseOf(report, 'sound').verdict).toBe('pass');
  });

  test('Ctrl-C ends the run and its browser, and writes nothing', async () => {
    const { folder, cli } = await stuckRun();
    expect(cli.processes()).not.toEqual([]);
    cli.kill('SIGINT');
    expect(await cli.ended()).toEqual({
      code: 130,
      output: expect.stringMatching(/^(\[0\/2\] stuck.*\n)*$/),
      leftovers: [],
    });
    expect(existsSync(join(folder, 'reports'))).toBe(false);
  });

  test('no browser outlives a run that is killed outright', async () => {
    const { cli } = await stuckRun();
    expect(cli.processes()).not.toEqual([]);
    cli.kill('SIGKILL');
    expect((await cli.ended()).code).toBeNull();
  });
});

describe('the output folder', () => {
  const folder = tinyProject({ east: '', west: '' });

  test('is left whole by two runs at once', async () => {
    const runs = await Promise.all(['east', 'west'].map((scene) => shadowcheck(folder, [...RUN, scene])));
    expect(runs.map(({ code }) => code)).toEqual([0, 0]);
    const { code, report } = await shadowcheck(folder, ['report']);
    expect([code, report.cases.length]).toEqual([0, 1]);
  });

  test("keeps the user's files, and is refused if one is in the way", async () => {
    const files = { 'notes.txt': 'mine', [join('evidence', 'photo.png')]: 'mine too' };
    const shared = project(files);
    for (const _ of [1, 2]) expect((await shadowcheck(folder, ['report', 'reports', '--out', shared])).code).toBe(0);
    expect(contentsOf(shared)).toMatchObject(files);

    const site = project({ 'index.html': 'my app' });
    expect((await shadowcheck(folder, [...RUN, '--out', site])).code).toBe(2);
    expect(contentsOf(site)).toEqual({ 'index.html': 'my app' });
  });

  test.skipIf(process.platform === 'win32')('that has no room is exit 3, and loses no evidence', async () => {
    const limited = [
      '-c',
      'ulimit -f 64 && exec "$@"',
      'sh',
      process.execPath,
      join(ROOT, 'bin/shadowcheck.js'),
      'report',
    ];
    const failure = await promisify(execFile)('sh', limited, { cwd: folder }).catch((error) => error);
    expect(failure).toMatchObject({ code: 3, stderr: expect.stringContaining('The disk is full') });
    expect((await shadowcheck(folder, ['report'])).code).toBe(0);
  });
});

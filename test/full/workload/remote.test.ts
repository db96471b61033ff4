import puppeteer from 'puppeteer-core';
import { expect, it, onTestFinished } from 'vitest';
import { findBrowsers } from '../../../src/capture/browser/find.ts';
import { browserFlags } from '../../../src/capture/browser/launch.ts';
import { fixture, project, shadowcheck } from '../../support/cli.ts';
import { tinyScene } from '../../support/tiny-project.ts';

/** Like a phone's, this Chrome has no route of its own to our server: it can connect to nothing at all. */
async function startCutOffChrome() {
  const [executablePath] = findBrowsers();
  const flags = browserFlags('software', process.platform, process.getuid?.() === 0);
  const browser = await puppeteer.launch({
    executablePath,
    headless: /headless.shell/i.test(executablePath) ? 'shell' : true,
    args: [...flags, '--host-resolver-rules=MAP * ~NOTFOUND'],
  });
  onTestFinished(() => browser.close());
  return browser;
}

it('measures a model on a remote Chrome as on its own, and leaves that Chrome running', async () => {
  const remote = await startCutOffChrome();
  const page = await remote.newPage();
  const ownEndpoint = `http://${new URL(remote.wsEndpoint()).host}/json/version`;
  await expect(page.goto(ownEndpoint)).rejects.toThrow('ERR_NAME_NOT_RESOLVED');

  const args = ['run', fixture('bandstand.glb'), '--check', 'trace', '--size', '32x18', '--frames', '2'];
  const there = await shadowcheck(project(), [...args, '--browser', remote.wsEndpoint()]);
  const here = await shadowcheck(project(), args);
  expect([there.code, here.code]).toEqual([0, 0]);
  const counts = ({ report }) =>
    Object.entries(report.cases[0].numbers).filter(([, { unit }]) => unit.endsWith('/frame'));
  expect(counts(there)).toEqual(counts(here));
  expect(there.report.cases[0].numbers['shadow.draws.mean'].value).toBeGreaterThan(0);
  expect(remote.browserContexts()).toHaveLength(1);
  expect(await remote.version()).toMatch('Chrom');
});

it('names a file that is too large for the connection', async () => {
  const remote = await startCutOffChrome();
  const folder = project({ 'big.bin': new Uint8Array(80e6), 'quay.js': `await fetch('big.bin');\n${tinyScene()}` });
  const { code, output } = await shadowcheck(folder, ['run', 'quay.js', '--browser', remote.wsEndpoint()]);
  expect([code, output]).toEqual([2, expect.stringMatching(/big\.bin is 76.* no file over 74 MiB/)]);
});

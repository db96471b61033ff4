import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { createServer } from 'vite';
import { expect, onTestFinished, test } from 'vitest';
import { project, threeFolder, write } from '../../support/cli.ts';
import { openPage, textsOf } from '../../support/report-page.ts';
import { startShadowcheck } from '../../support/running-cli.ts';
import { CONFIG, scenesNamed, TINY, tinyProject, tinyScene } from '../../support/tiny-project.ts';
import { yardApp } from '../../support/yard-app.ts';

const IDLE = 'Watching for changes';
const capturesIn = (output) => [...output.matchAll(/captured (\w+)\//g)].map(([, scene]) => scene);

test.skipIf(process.platform === 'win32')('a save reruns the cases that it affects, in the same browser', async () => {
  const folder = tinyProject({ east: '', west: '' });
  write(folder, 'map.js', 'export default 256;');
  write(folder, 'east.js', `import size from './map.js';\n${tinyScene('sun.shadow.mapSize.setScalar(size)')}`);
  write(folder, 'map.json', '256');
  write(
    folder,
    'west.js',
    `const size = await (await fetch('map.json')).json();\n${tinyScene('sun.shadow.mapSize.setScalar(size)')}`,
  );
  const cli = startShadowcheck(folder, ['run', '--watch', '--check', 'resources', '--workers', '1', ...TINY]);
  const browsers = () => cli.processes().flatMap(({ pid, command }) => (/--type=gpu/.test(command) ? pid : []));
  const afterSaving = (file, content) => {
    write(folder, file, content);
    return cli.printed(IDLE);
  };
  expect(capturesIn(await cli.printed(IDLE))).toEqual(['east', 'west']);
  const warm = browsers();

  expect(await afterSaving('map.js', 'export default ;')).toMatch(/map\.js:1:16: [\s\S]*exit 2/);
  const imported = await afterSaving('map.js', 'export default 512;');
  expect([capturesIn(imported), imported]).toEqual([['east'], expect.stringMatching(/PASS east\S+ +2 MiB/)]);
  expect(capturesIn(await afterSaving('map.json', '128'))).toEqual(['west']);

  expect(await afterSaving(CONFIG, '{')).toContain('this is not JSON');
  const budgets = [{ label: 'Gated', metric: 'shadow.bytes', max: '1 MiB' }];
  const judged = await afterSaving(CONFIG, { scenes: scenesNamed('east', 'west'), budgets });
  expect([capturesIn(judged), judged]).toEqual([[], expect.stringContaining('1 pass, 1 fail')]);

  expect([warm.length, browsers()]).toEqual([1, warm]);
  cli.kill('SIGINT');
  expect(await cli.ended()).toMatchObject({ code: 130, leftovers: [] });
});

test.skipIf(process.platform === 'win32')('a save is first answered by the frame that had failed', async () => {
  const folder = tinyProject({ quay: 'sun.shadow.bias = -0.003' });
  const cli = startShadowcheck(folder, ['run', '--watch', '--check', 'truth,resources', ...TINY]);
  expect(await cli.printed(IDLE)).toContain('FAIL');
  write(folder, 'quay.js', tinyScene());
  expect(await cli.printed(IDLE)).toMatch(
    /No fault so far \(since the last save: 1 fixed\). Only truth in the first frame[\s\S]*PASS.* quay/,
  );
});

test.skipIf(process.platform === 'win32')(
  'an app follows hot updates and reloads, and so does its live report',
  async () => {
    // The fault shows only after a click, and only late in the day.
    const edit = `let { bias } = await import('/bias.js');
    import.meta.hot.accept('/bias.js', (next) => setTimeout(() => ({ bias } = next), 16));
    await new Promise((resolve) => document.querySelector('button').addEventListener('click', resolve));
    fetch('/played');
    update = (timeMs) => { sun.position.z = Math.min(1, timeMs / 5000); sun.shadow.bias = timeMs > 5000 ? bias : 0; }`;
    const [body, code] = yardApp(edit).replace('</script>', '').split('<script type="module">');
    const folder = project({
      'index.html': `${body}<button style="position: fixed">Play</button><script type="module" src="/main.js"></script>`,
      'main.js': code,
      'bias.js': 'export const bias = -0.003;',
    });
    symlinkSync(join(threeFolder('185'), 'build'), join(folder, 'build'), 'junction');
    let plays = 0;
    const counter = {
      name: 'plays',
      configureServer: ({ middlewares }) =>
        void middlewares.use('/played', (_, response) => response.end(`${++plays}`)),
    };
    const vite = await createServer({
      root: folder,
      logLevel: 'silent',
      plugins: [counter],
      server: { host: '127.0.0.1', port: 0, fs: { strict: false } },
    });
    onTestFinished(() => vite.close());
    const [url] = (await vite.listen()).resolvedUrls.local;
    const cli = startShadowcheck(folder, ['run', url, '--watch', '--click', 'button', '--check', 'truth', ...TINY]);
    const first = await cli.printed(IDLE);
    expect(first).toMatch(/^No fault so far[\s\S]*FAIL/m);

    const page = await openPage(/Live report: (\S+)/.exec(first)[1]);
    await page.evaluate(() => {
      window.seen = [];
      const note = () =>
        seen.push(`${document.querySelector('h1').textContent} | ${document.querySelector('.live').textContent}`);
      new MutationObserver(note).observe(document.querySelector('.live'), { childList: true });
    });
    const playsBefore = plays;
    write(folder, 'bias.js', 'export const bias = 0;');
    expect(await cli.printed(IDLE)).toMatch(
      /No fault so far \(since the last save: 1 fixed\). Only truth in one frame[\s\S]*PASS/,
    );
    // The first look needed no load: this one is the whole check's.
    expect(plays - playsBefore).toBe(1);
    await page.waitForSelector('h1::-p-text(passed)');
    expect(await page.evaluate(() => seen.slice(-3))).toEqual([
      expect.stringMatching(/failed.*from before the save/),
      expect.stringMatching(/^Partly checked: no fault so far \| \?No fault so far/),
      expect.stringMatching(/^1 case passed.*1 fixed/),
    ]);

    write(folder, 'main.js', `${code} syntax error`);
    expect(await cli.printed(IDLE)).toContain('exit 2');
    write(folder, 'main.js', code.replace('? bias', '? -0.003'));
    expect(await cli.printed(IDLE)).toMatch(/There are faults.*Only truth in one frame[\s\S]*FAIL/);
    cli.kill('SIGINT');
    expect(await cli.ended()).toMatchObject({ code: 130, leftovers: [] });
    await page.waitForSelector('.live::-p-text(has ended)');
    expect(await textsOf(page, 'h1')).toEqual(['1 case failed']);
  },
);

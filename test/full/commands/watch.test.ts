import { expect, test } from 'vitest';
import { write } from '../../support/cli.ts';
import { startShadowcheck } from '../../support/running-cli.ts';
import { CONFIG, scenesNamed, TINY, tinyProject, tinyScene } from '../../support/tiny-project.ts';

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

test.skipIf(process.platform === 'win32')('a save is first answered by the check that had failed', async () => {
  const folder = tinyProject({ quay: 'sun.shadow.bias = -0.003' });
  const cli = startShadowcheck(folder, ['run', '--watch', '--check', 'truth,resources', ...TINY]);
  expect(await cli.printed(IDLE)).toContain('truth/detachment');
  write(folder, 'quay.js', tinyScene());
  expect(await cli.printed(IDLE)).toMatch(
    /So far, of truth in the first frame:\nPASS quay[\s\S]*PASS quay\S+ +\d+ MiB, truth error/,
  );
});

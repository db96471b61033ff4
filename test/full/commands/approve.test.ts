import { cpSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { beforeAll, expect, test } from 'vitest';
import { currentVersion } from '../../../src/store/swap.ts';
import { project, shadowcheck, write } from '../../support/cli.ts';
import {
  CONFIG,
  contentsOf,
  copyOf,
  LFS_POINTER,
  scenesNamed,
  TINY,
  tinyProject,
  verdictsOf,
} from '../../support/tiny-project.ts';

const RUN = ['run', '--check', 'golden', ...TINY];
const PICTURE = 'baselines/software/quay/as-authored/default.shaded.png';
const RECORD = 'baselines/software/quay/as-authored/baseline.json';

const captured = tinyProject({ quay: '', 'quay-east': 'crate.position.x = 1' });
let approved: string;

beforeAll(async () => {
  expect((await shadowcheck(captured, RUN)).code).toBe(3);
  approved = copyOf(captured);
  expect((await shadowcheck(approved, ['approve'])).code).toBe(0);
});

test('a filter approves only its cases, and one that matches nothing is refused', async () => {
  const folder = copyOf(captured);
  expect(await shadowcheck(folder, ['approve', 'quai'])).toMatchObject({
    code: 2,
    output: expect.stringContaining('No case of the last run matches "quai"'),
  });
  await shadowcheck(folder, ['approve', 'quay']);
  const half = await shadowcheck(folder, ['report']);
  expect(half.code).toBe(3);
  expect(verdictsOf(half)).toEqual({ 'quay/as-authored': 'pass', 'quay-east/as-authored': 'inconclusive' });
  await shadowcheck(folder, ['approve', 'east']);
  expect((await shadowcheck(folder, ['report'])).code).toBe(0);
});

test('a downloaded artifact gives the same baselines, with no scene, config or browser', async () => {
  const laptop = project();
  cpSync(join(captured, 'reports'), join(laptop, 'from CI/shadowcheck-report'), { recursive: true });
  const { code } = await shadowcheck(laptop, ['approve', '--out', 'from CI'], { SHADOWCHECK_BROWSER: 'absent' });
  expect(code).toBe(0);
  expect(contentsOf(join(laptop, 'baselines'))).toEqual(contentsOf(join(approved, 'baselines')));
});

test('--prune drops what left the config and keeps what only sat out; a blank frame is never approved', async () => {
  const folder = copyOf(approved);
  const kept = contentsOf(join(folder, 'baselines/software/quay'));
  cpSync(join(tinyProject({ sky: 'camera.lookAt(0, 99, 0)' }), 'sky.js'), join(folder, 'sky.js'));
  write(folder, CONFIG, { scenes: scenesNamed('quay', 'sky') });
  expect((await shadowcheck(folder, [...RUN, 'sky'])).code).toBe(3);
  const { code, output } = await shadowcheck(folder, ['approve', '--prune']);
  expect(code).toBe(3);
  expect(output).toMatch(/refused +sky\/as-authored[\s\S]*pruned +quay-east\/as-authored/);
  expect(readdirSync(join(folder, 'baselines/software'))).toEqual(['quay']);
  expect(contentsOf(join(folder, 'baselines/software/quay'))).toEqual(kept);
});

test.each([
  [PICTURE, 'is corrupt', (bytes) => bytes.subarray(0, 200)],
  [PICTURE, 'is a Git LFS pointer', () => LFS_POINTER],
  [RECORD, 'is corrupt', (bytes) => `<<<<<<< HEAD\n${bytes}`],
])('%s that %s is exit 2, and approving repairs it', async (file, fault, spoil) => {
  const folder = copyOf(approved);
  write(folder, file, spoil(readFileSync(join(folder, file))));
  const spoilt = await shadowcheck(folder, ['report']);
  expect(spoilt.code).toBe(2);
  expect(spoilt.output).toContain(`${join(file)} ${fault}`);
  expect(verdictsOf(spoilt)['quay-east/as-authored']).toBe('pass');
  await shadowcheck(folder, ['approve']);
  expect(contentsOf(join(folder, 'baselines'))).toEqual(contentsOf(join(approved, 'baselines')));
});

/** Loaded ahead of the CLI: kills it just before the change to the disk that KILL_AT counts to. */
const KILLER = `import fs from 'node:fs';
  import { syncBuiltinESMExports } from 'node:module';
  let left = Number(process.env.KILL_AT);
  for (const [owner, name] of [[fs, 'renameSync'], [fs.promises, 'writeFile'], [fs.promises, 'rm']]) {
    const original = owner[name];
    owner[name] = (...args) => (--left === 0 && process.kill(process.pid, 'SIGKILL'), original(...args));
  }
  syncBuiltinESMExports();`;

test('killed at any point, approve leaves the old set or the new', async () => {
  const before = copyOf(approved);
  write(before, PICTURE, 'the old picture');
  rmSync(join(before, RECORD));
  const setIn = (folder) => JSON.stringify(contentsOf(currentVersion(join(folder, 'baselines/software'))));
  const names = { [setIn(before)]: 'old', [setIn(approved)]: 'new' };
  const NODE_OPTIONS = `--import ${pathToFileURL(join(project({ 'killer.mjs': KILLER }), 'killer.mjs'))}`;
  const outcomes = [];
  for (let finished = false; !finished; ) {
    const folder = copyOf(before);
    const { output } = await shadowcheck(folder, ['approve', 'quay'], { NODE_OPTIONS, KILL_AT: outcomes.length + 1 });
    outcomes.push(names[setIn(folder)] ?? 'mixed');
    finished = output !== '';
  }
  expect(outcomes.join(' ')).toMatch(/^(old ){5,}(new ?){2,}$/);
});

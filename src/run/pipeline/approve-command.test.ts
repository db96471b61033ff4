import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { finding, judgedCase } from '../../../test/support/sample-report.ts';
import { shellWord } from '../../report/shell.ts';
import { adviseApproval, approveCommand, runApproval } from './approve-command.ts';

const run = { fingerprint: 'a', capturedAt: 'noon', shards: { indices: [1] } };
const masked = (command) => command.replace(/--run [\da-f]{8}\b/, '--run ID');

test.skipIf(process.platform === 'win32')('a name reaches the command as it is', () => {
  const names = ["it's", 'a b', '$(echo x)', '`echo x`', '*', '~', 'a;b', '"'];
  const printed = execFileSync('sh', ['-c', `printf '%s\\n' ${names.map((name) => shellWord(name)).join(' ')}`], {
    encoding: 'utf8',
  });
  expect(printed.trimEnd().split('\n')).toEqual(names);
});

test('the command repeats unusual folders, and an id is never taken for a flag', () => {
  expect(masked(approveCommand({ out: 'reports' }, run, ['quay/csm']))).toBe(
    'npx --no -- shadowcheck approve --run ID quay/csm',
  );
  expect(masked(approveCommand({ out: 'out/a' }, run, ['--prune/csm']))).toBe(
    "npx --no -- shadowcheck approve --run ID --out out/a -- '--prune/csm'",
  );
});

test('two captures of the same scenes have different commands', () => {
  expect(approveCommand({}, run)).not.toBe(approveCommand({}, { ...run, capturedAt: 'dusk' }));
});

test('a hint approves its own case, and no command approves a case that has a fault', () => {
  const changed = finding({ kind: 'golden', hint: 'If it is meant, run `shadowcheck approve`.' });
  const [sound, faulty] = [[changed], [changed, finding()]].map((findings) => adviseApproval(findings, 'only $& this'));
  expect(sound.findings[0].hint).toBe('If it is meant, run `only $& this`.');
  expect([faulty.approveCommand, faulty.findings[0].hint]).toEqual([
    undefined,
    expect.stringMatching(/faults of this case first/),
  ]);
  const cases = [judgedCase('a', 'csm', sound), judgedCase('b', 'csm', faulty)];
  expect(masked(runApproval({}, run, cases).approveCommand)).toBe('npx --no -- shadowcheck approve --run ID a/csm');
});

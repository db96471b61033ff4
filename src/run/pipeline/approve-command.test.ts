import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { approveCommand, shellWord } from './approve-command.ts';

test.skipIf(process.platform === 'win32')('a name reaches the command as it is', () => {
  const names = ["it's", 'a b', '$(echo x)', '`echo x`', '*', '~', 'a;b', '"'];
  const printed = execFileSync('sh', ['-c', `printf '%s\\n' ${names.map((name) => shellWord(name)).join(' ')}`], {
    encoding: 'utf8',
  });
  expect(printed.trimEnd().split('\n')).toEqual(names);
});

test('the command repeats unusual folders, and an id is never taken for a flag', () => {
  expect(approveCommand({ out: 'reports' }, 'quay/csm')).toBe('npx shadowcheck approve quay/csm');
  expect(approveCommand({ out: 'out/a' }, '--prune/csm')).toBe("npx shadowcheck approve --out out/a -- '--prune/csm'");
});

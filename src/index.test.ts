import { expect, test } from 'vitest';
import { run } from './index.ts';

test('run() refuses a misspelt option', async () => {
  await expect(run({ adaptor: 'hardware' })).rejects.toThrow(/no option "adaptor".*"adapter"/);
});

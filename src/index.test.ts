import { expect, test } from 'vitest';
import { run } from './index.ts';

test('run() refuses a misspelt option', async () => {
  await expect(run({ adaptor: 'hardware' })).rejects.toThrow(/no option "adaptor".*"adapter"/);
});

test('run() says what is wrong with a config object, and where one belongs', async () => {
  const scenes = { quay: { source: 'quay.glb', frames: 0 } };
  await expect(run({ config: { scenes } })).rejects.toThrow(/^config: scenes\.quay\.frames/);
  await expect(run({ config: 5 })).rejects.toThrow('must be an object');
  await expect(run({ scenes })).rejects.toThrow('A config goes in run({ config })');
});

test('run() refuses a click where there is no app', async () => {
  await expect(run({ scenes: ['quay.glb'], click: ['#play'] })).rejects.toThrow('no scene of this run is a URL');
});

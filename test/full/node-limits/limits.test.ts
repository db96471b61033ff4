import { afterAll, describe, expect, test } from 'vitest';
import { openBrowser } from '../../support/node-browser.ts';

const browser = await openBrowser(new URL('./page.js', import.meta.url));
afterAll(() => browser.close());

describe.each(['clipmap', 'atlas'])('the %s', (kind) => {
  test('draws more distinct geometries than its pool holds, within its bound and with the same shadows', async () => {
    const { shadowed, storeMiB, differing } = await browser.call(185, 'crowded', { kind }, 'compatibility');
    expect(shadowed).toBeGreaterThan(200);
    expect(storeMiB).toBeGreaterThan(64);
    expect(storeMiB).toBeLessThanOrEqual(80);
    expect(differing).toBeLessThan(shadowed / 100);
  });

  test('keeps its memory flat while chunks stream in and out', async () => {
    const [first, ...later] = await browser.call(185, 'streaming', { kind });
    for (const { shadowed, ...memory } of later) {
      expect(shadowed).toBeGreaterThan(0);
      for (const [name, count] of Object.entries(memory)) expect(count, name).toBeLessThanOrEqual(first[name] + 2);
    }
  });

  test.each([
    ['webgpu', 'webgpu'],
    ['webgpu', 'webgl'],
    ['webgl', 'webgl'],
  ])('survives the loss of a %s device, and draws on a new %s one', async (device, next) => {
    const { shadowed, wrong } = await browser.call(185, 'deviceLoss', { kind, next }, device);
    expect(shadowed).toBeGreaterThan(100);
    expect(wrong / shadowed).toBeLessThan(0.05);
  });
});

import { expect, onTestFinished, test } from 'vitest';
import { openBrowser } from '../../support/node-browser.ts';

test('a pass is dropped only while its target holds what it would draw', async () => {
  const browser = await openBrowser(new URL('repeats.page.js', import.meta.url));
  onTestFinished(browser.close);
  expect(await browser.call('185', 'changes')).toEqual({
    first: '0000 drawn',
    nothing: '0000 dropped',
    uniform: '1000 drawn',
    'uniform, there and back': '1000 dropped',
    vertices: '1001 drawn',
    compute: '1101 drawn',
    upload: '1111 drawn',
    'drawn texture': '1101 drawn',
    'drawn texture, the same': '1101 dropped',
    copy: '0101 drawn',
    'target overwritten': '0101 drawn',
    'target copied over': '0101 drawn',
    'other draw': '0000 drawn',
  });
});

import { setImmediate } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { BrowserPool } from './pool.ts';

/** No work here asks its session for a browser, so none starts. */
function busyPool(adapter) {
  const [pool, begun, ends] = [new BrowserPool({ adapter }, 2), [], {}];
  for (const priority of [2, 0, 1])
    pool.use(priority, () => {
      begun.push(priority);
      return new Promise((end) => Object.assign(ends, { [priority]: end }));
    });
  return { pool, ends, begun: () => setImmediate().then(() => begun) };
}

test('the lowest priorities get the browsers', async () => {
  const { ends, begun } = busyPool('software');
  expect(await begun()).toEqual([0, 1]);
  ends[1]();
  expect(await begun()).toEqual([0, 1, 2]);
});

test('on a card the first goes alone, until it has a device or has given up', async () => {
  const [opening, failing] = [busyPool('hardware'), busyPool('hardware')];
  expect(await opening.begun()).toEqual([0]);
  opening.pool.endHeadStart();
  expect(await opening.begun()).toEqual([0, 1]);
  failing.ends[0]();
  expect(await failing.begun()).toEqual([0, 1, 2]);
});

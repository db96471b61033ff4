import { setImmediate } from 'node:timers/promises';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Turns } from './turns.ts';

const ticks = async (count) => {
  for (let tick = 0; tick < count; tick++) await setImmediate();
};

const stretch = fc.record({ isTimed: fc.boolean(), length: fc.nat(4), fails: fc.boolean() });
const visit = fc.record({ delay: fc.nat(12), stretches: fc.array(stretch, { maxLength: 4 }) });

test('nothing runs beside a timed stretch, and every visit ends, whatever fails', async () => {
  const property = fc.asyncProperty(fc.array(visit, { maxLength: 6 }), async (visits) => {
    const turns = new Turns();
    const running = new Set();
    let disturbed = 0;
    const work = async (own) => {
      const mark = { ...own };
      running.add(mark);
      if (running.size > 1 && [...running].some(({ isTimed }) => isTimed)) disturbed++;
      await ticks(own.length);
      running.delete(mark);
      if (own.fails) throw new Error('failed');
    };
    const ended = visits.map(async ({ delay, stretches }, rank) => {
      await ticks(delay);
      await turns.share(rank, async (alone) => {
        for (const own of stretches) await (own.isTimed ? alone(() => work(own)) : work(own));
      });
    });
    const outcomes = (await Promise.allSettled(ended)).map(({ status }) => status === 'rejected');
    expect(outcomes).toEqual(visits.map(({ stretches }) => stretches.some(({ fails }) => fails)));
    expect(disturbed).toBe(0);
  });
  await fc.assert(property, { numRuns: 300 });
});

test('visits load together, are timed one after another by rank, and only then go on', async () => {
  const turns = new Turns();
  const log = [];
  const visits = ['a', 'b', 'c'].map((name, rank) =>
    turns.share(rank, async (alone) => {
      await ticks(3 - rank);
      log.push(`load ${name}`);
      await alone(async () => log.push(`time ${name}`));
      log.push(`count ${name}`);
    }),
  );
  await Promise.all(visits);
  expect(log.join()).toBe('load c,load b,load a,time a,time b,time c,count a,count b,count c');
});

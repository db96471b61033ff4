import { expect, test } from 'vitest';
import { captureTrace } from './trace.ts';

async function stepsOn(adapter) {
  const steps = [];
  const step = (name, result) => async () => {
    steps.push(name);
    return result;
  };
  const trace = { warmUp: step('warm up'), take: step('time', { rows: [], summary: {} }) };
  await captureTrace({
    plan: { adapter },
    isRepeat: true,
    progress() {},
    open: step('load', { page: { trace } }),
    alone: (work) => step('wait for quiet')().then(work),
  });
  return steps;
}

test("on a card, no wait comes between a page's loading and its timed frames", async () => {
  expect(await stepsOn('hardware')).toEqual(['wait for quiet', 'load', 'warm up', 'time']);
  expect(await stepsOn('software')).toEqual(['load', 'warm up', 'wait for quiet', 'time']);
});

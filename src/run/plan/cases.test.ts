import { expect, test } from 'vitest';
import { planRun } from './plan-run.ts';

const plansOf = async (options) =>
  (await planRun('run', { scenes: ['http://127.0.0.1:5173/'], ...options })).cases.map(({ plan }) => plan);

test('--hold follows the clicks, and is only for an app', async () => {
  const [{ source }] = await plansOf({ hold: ['KeyW'], click: ['#play'] });
  expect(source.steps).toEqual([{ click: '#play' }, { hold: 'KeyW' }]);
  await expect(plansOf({ scenes: ['yard.js'], hold: ['KeyW'] })).rejects.toThrow('--hold is for a running app');
});

test('--distance goes to every topology', async () => {
  const plans = await plansOf({ topology: ['as-authored', 'csm'], distance: 80 });
  expect(plans.map(({ topologyPlan }) => topologyPlan.distance)).toEqual([80, 80]);
  for (const distance of [0, -1, Number.NaN]) await expect(plansOf({ distance })).rejects.toThrow('--distance takes');
});

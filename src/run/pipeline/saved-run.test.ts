import { join } from 'node:path';
import { expect, test } from 'vitest';
import { project } from '../../../test/support/cli.ts';
import { derived, gated } from '../../index.ts';
import { planRun } from '../plan/plan-run.ts';
import { currentConfig, gatesNow } from './saved-run.ts';

test('a saved run is judged with the flags that its formulas saw', async () => {
  const budgets = [gated('shadow.draws.max', { max: derived('frames * width + timeoutSeconds / 1 s') })];
  const config = join(project({ 'c.json': { scenes: { quay: { source: 'quay.js' } }, budgets } }), 'c.json');
  const manifest = await planRun('run', { config, frames: 2, size: '100x50', timeout: 7 });
  expect(await gatesNow(manifest)).toMatchObject({ gates: { budgets: [{ limit: 207 }] }, edits: [] });
});

test('the config at hand stands in for one that moved, but not for one of another name', () => {
  const standIn = (file) => currentConfig({ config: { file, cases: [] } });
  expect(standIn('absent/shadowcheck.config.json')).toMatch(/shadowcheck\.config\.ts$/);
  expect(standIn('absent/strict.json')).toBeNull();
});

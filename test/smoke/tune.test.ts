import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { caseOf, project, sceneCalling, shadowcheck, write } from '../support/cli.ts';
import { SMALL, tuningsIn } from '../support/tuning.ts';

test("the written module makes a separate run pass, with no more error or bytes than the case's own repair", async () => {
  const folder = project({
    'Yard.js': sceneCalling('cases/coarse-huge-frustum.js', 'build', true),
    'repair.js': sceneCalling('cases/coarse-huge-frustum.js', 'build', false),
  });
  const { code, output } = await shadowcheck(folder, ['tune', 'Yard.js', ...SMALL]);
  expect([code, output]).toEqual([0, expect.stringContaining('light.shadow.camera.left = ')]);
  const { changes, before, after, remaining } = tuningsIn(folder).Yard;
  expect(changes).toContainEqual(
    expect.objectContaining({ target: 'sun', property: 'shadow.camera.left', from: -150 }),
  );
  expect([remaining, after['truth.errorRatio'].value < before['truth.errorRatio'].value / 10]).toEqual([[], true]);

  write(
    folder,
    'tuned.js',
    `import build from './Yard.js';
    import applyShadowSettings from './reports/tune/Yard.js';
    export default (context) => {
      const built = build(context);
      applyShadowSettings({ ...context, ...built });
      return built;
    };`,
  );
  const run = await shadowcheck(folder, ['run', 'tuned.js', 'repair.js', ...SMALL]);
  expect(run.code).toBe(0);
  for (const metric of ['truth.errorRatio', 'shadow.bytes']) {
    const [tuned, repair] = ['tuned', 'repair'].map((scene) => caseOf(run.report, scene).numbers[metric].value);
    expect(tuned, metric).toBeLessThanOrEqual(repair);
  }
  expect(existsSync(join(folder, 'reports/tune/Yard.js'))).toBe(true);
});

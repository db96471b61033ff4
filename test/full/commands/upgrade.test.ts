import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { shadowcheck } from '../../support/cli.ts';
import { read, rulesOf, TINY, tinyProject } from '../../support/tiny-project.ts';

test('two revisions are held against each other in pixels, faults and cost', async () => {
  const folder = tinyProject({ yard: 'renderer.shadowMap.type = THREE.PCFSoftShadowMap; sun.shadow.radius = 8' });
  const { output, report } = await shadowcheck(folder, [
    'run',
    '--three',
    '185,188',
    '--check',
    'resources,rules',
    ...TINY,
  ]);
  expect(report.cases.map(({ id, environment }) => [id, environment.three])).toEqual([
    ['yard/as-authored@r185', '185'],
    ['yard/as-authored@r188', '188'],
  ]);
  const [{ pixels, newFaults, numbers }] = report.upgrades;
  const changed = pixels.find(({ diffRatio }) => diffRatio > 0);
  expect(existsSync(join(folder, 'reports', report.cases[1].folder, changed.diff))).toBe(true);
  expect(rulesOf({ findings: newFaults })).toContain('rules/pcf-soft-removed');
  expect(numbers).toContainEqual({ metric: 'shadow.bytes', unit: 'bytes', from: 512 * 512 * 8, to: 512 * 512 * 4 });
  expect(output).toContain('number shadow.bytes: 2 MiB to 1 MiB');
  expect(read(folder, 'reports/summary.md')).toContain('r185 → r188');
});

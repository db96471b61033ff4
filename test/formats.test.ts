import { join } from 'node:path';
import { expect, test } from 'vitest';
import { failuresOf, ROOT, shadowcheck } from './support/cli.ts';
import { copyOf, editJson, read } from './support/tiny-project.ts';

// Users hold files like these. If one stops being read, the code is wrong: never capture the sample again.
const SAMPLE = join(ROOT, 'test/formats/v1');

test('version 1 of every stored format is read', async () => {
  const folder = copyOf(SAMPLE);
  const { code, report } = await shadowcheck(folder, ['report']);
  const [{ numbers, budgets, findings }] = report.cases;
  expect([code, numbers['golden.diffRatio'].value]).toEqual([0, 0]);
  expect(budgets).toContainEqual(expect.objectContaining({ label: 'Measured', approved: 20 * 2 ** 20 }));
  expect(findings).toMatchObject([{ message: expect.stringContaining('its decision record recommends single') }]);
  for (const command of ['audit', 'approve']) expect((await shadowcheck(copyOf(SAMPLE), [command])).code).toBe(0);
});

test("version 1 of every check's evidence is judged as it was", async () => {
  const { code, report } = await shadowcheck(copyOf(`${SAMPLE}-all-checks`), ['report']);
  const [yard, acne] = report.cases;
  expect([code, yard.verdict, failuresOf(acne).map(({ rule }) => rule)]).toEqual([1, 'pass', ['truth/acne']]);
  const stems = new Set(Object.keys(yard.numbers).map((metric) => metric.split('.')[0]));
  expect([...stems]).toEqual(expect.arrayContaining(['shimmer', 'truth', 'frame', 'cache', 'bind', 'lifecycle']));
  expect(yard.numbers['presentation.frames'].value).toBe(2);
});

test.each([
  ['report', 'reports/run.json'],
  ['report', 'reports/shadowcheck-files.json'],
  ['report', 'reports/evidence/yard/clipmap/evidence.json'],
  ['report', 'baselines/decisions/yard.json'],
  ['audit', 'reports/report.json'],
  ['approve', 'baselines/software/yard/clipmap/baseline.json'],
])('%s refuses a newer %s, and leaves it as it is', async (command, file) => {
  const folder = copyOf(SAMPLE);
  editJson(join(folder, file), (stored) => Object.assign(stored, { schemaVersion: 2 }));
  const newer = read(folder, file);
  const { code, output } = await shadowcheck(folder, [command]);
  expect([code, output]).toEqual([2, expect.stringContaining(`${join(file)} has schema version 2`)]);
  expect(read(folder, file)).toBe(newer);
});

import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, it } from 'vitest';
import { INVARIANTS } from '../../../src/checks/presentation/faults.ts';
import { caseOf, failuresOf, fixture, project, runScenes, sceneCalling, shadowcheck } from '../../support/cli.ts';

const BROKEN = {
  unsealed: 'presentation/order',
  unfrozen: 'presentation/mutable',
  patched: 'presentation/mutable',
  dangling: 'presentation/reference',
  shared: 'presentation/shared-coverage',
  'fixed-step': 'presentation/presented-state',
  scheduled: 'presentation/epoch',
  silent: 'presentation/unpublished',
  late: 'presentation/leased-write',
  hasty: 'presentation/lease',
  twice: 'presentation/factor',
  boastful: 'presentation/execution',
};
const producer = (...args) => sceneCalling('presentation/producer.js', 'buildProducer', ...args);

let result: Awaited<ReturnType<typeof runScenes>>;
beforeAll(async () => {
  const scenes = {
    ...Object.fromEntries([...Object.keys(BROKEN), 'malformed'].map((fault) => [fault, producer(fault)])),
    ...Object.fromEntries(['both', 'new', 'deep'].map((extent) => [extent, producer('none', extent)])),
    plain: sceneCalling('kit/yard.js', 'yard'),
  };
  result = await runScenes(scenes, ['--check', 'presentation', '--size', '128x72', '--frames', '3']);
});

it('has a broken producer for every invariant', () => {
  expect(new Set(Object.values(BROKEN))).toEqual(new Set(Object.keys(INVARIANTS)));
});

it.each(Object.entries(BROKEN))('fails the %s producer with %s', (fault, rule) => {
  expect(failuresOf(caseOf(result.report, fault))).toContainEqual(
    expect.objectContaining({ rule, kind: 'presentation' }),
  );
  expect(result.code).toBe(1);
});

it("passes an app's own honest records, and measures the history that they reject", () => {
  const { findings, numbers } = caseOf(result.report, 'both');
  expect(findings).toEqual([]);
  expect(numbers['presentation.frames'].value).toBe(3);
  expect(numbers['presentation.escapedRatio'].value).toBe(0);
  expect(numbers['presentation.rejectedRatio'].value).toBeGreaterThan(0.02);
  expect(numbers['presentation.rejectedRatio'].value).toBeLessThan(0.3);
});

it.each(['new', 'deep'])('finds the receivers that a region of the %s silhouettes leaves out', (extent) => {
  const failures = failuresOf(caseOf(result.report, extent));
  const finding = failures.find(({ rule }) => rule === 'presentation/region');
  expect(finding).toMatchObject({ light: 'sun', receiver: expect.any(String), view: expect.stringMatching(/\/only$/) });
  expect(existsSync(join(result.folder, 'reports/evidence', extent, 'as-authored', finding.picture))).toBe(true);
});

it('names a malformed record, and judges nothing by it', () => {
  const { verdict, findings } = caseOf(result.report, 'malformed');
  expect(verdict).toBe('inconclusive');
  expect(findings[0]).toMatchObject({
    rule: 'presentation/unreadable',
    message: expect.stringMatching(/line \d+, views/),
  });
});

it('measures nothing where no records are emitted', () => {
  const plain = caseOf(result.report, 'plain');
  expect(plain.numbers['presentation.frames']).toBeUndefined();
  expect(failuresOf(plain)).toEqual([]);
});

it('passes the physics yard through its rebase, with every changed receiver inside the region', async () => {
  const args = ['--check', 'presentation', '--size', '160x90', '--frames', '10', '--three', '188'];
  const { code, report } = await shadowcheck(project(), ['run', fixture('physics-yard.js'), ...args]);
  const { numbers, findings } = report.cases[0];
  expect([code, findings]).toEqual([0, []]);
  expect(numbers['presentation.frames'].value).toBe(10);
  expect(numbers['presentation.escapedRatio'].value).toBe(0);
});

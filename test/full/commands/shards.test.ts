import { cpSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { project, shadowcheck, write } from '../../support/cli.ts';
import { contentsOf, copyOf, rulesOf, TINY, tinyProject, tinyScene } from '../../support/tiny-project.ts';

const RUN = ['run', '--check', 'truth,trace,rules', ...TINY];
const sources = tinyProject({ sound: '', detached: 'sun.shadow.bias = -0.004', turned: 'crate.rotateY(1)' });
const shards = project();
let whole: object;

/** Each shard is captured in a checkout of its own, as on a CI matrix. */
async function captureShard(index, name, checkout = copyOf(sources)) {
  await shadowcheck(checkout, [...RUN, '--shard', `${index}/3`]);
  cpSync(join(checkout, 'reports'), join(shards, name), { recursive: true });
}

const merge = (...names) => shadowcheck(project(), ['report', ...names.map((name) => join(shards, name))]);

/** All of a report that the clock has no say in. */
const untimed = ({ code, report }) => ({
  code,
  findings: report.findings,
  cases: report.cases.map(({ id, verdict, findings, budgets, numbers }) => ({
    ...{ id, verdict, findings, budgets },
    numbers: Object.entries(numbers).filter(([metric, { unit }]) => unit !== 'ms' && !/cpu|gpu|spike/i.test(metric)),
  })),
});

beforeAll(async () => {
  whole = await shadowcheck(copyOf(sources), [...RUN, '--workers', '1']);
  for (const index of [1, 2, 3]) await captureShard(index, `all/${index}`);
});

test('three shards give the report of one machine, in any order', async () => {
  expect(whole.code).toBe(1);
  expect(whole.report.cases.map(({ verdict }) => verdict)).toEqual(['pass', 'fail', 'pass']);
  expect(untimed(await merge('all'))).toEqual(untimed(whole));
  expect(untimed(await merge('all/3', 'all/1', 'all/2'))).toEqual(untimed(whole));
});

test('two workers give the report of one', async () => {
  expect(untimed(await shadowcheck(copyOf(sources), [...RUN, '--workers', '2']))).toEqual(untimed(whole));
});

test('without the shard that fails, the run does not pass', async () => {
  const { code, report } = await merge('all/1', 'all/3');
  expect([code, rulesOf(report)]).toEqual([3, ['shard/missing']]);
});

test('nor does it with another shard twice in its place', async () => {
  const { code, report } = await merge('all/1', 'all/3', 'all/3');
  expect([code, rulesOf(report)]).toEqual([3, ['shard/duplicated', 'shard/missing']]);
});

test('nor with that shard from another commit', async () => {
  const repaired = copyOf(sources);
  write(repaired, 'detached.js', tinyScene());
  await captureShard(2, 'foreign', repaired);
  const { code, report } = await merge('foreign', 'all/1', 'all/3');
  expect([code, rulesOf(report)]).toEqual([3, ['shard/foreign', 'shard/missing']]);
});

test('nor with that shard stripped of its evidence', async () => {
  cpSync(join(shards, 'all/2'), join(shards, 'stripped'), { recursive: true });
  rmSync(join(shards, 'stripped/evidence'), { recursive: true });
  const { code, report } = await merge('all/1', 'stripped', 'all/3');
  expect([code, rulesOf(report.cases[1])]).toEqual([3, ['judge/no-evidence']]);
});

test('the shards and their merged report approve the same baselines', async () => {
  const [direct, merged] = [project(), project()];
  await shadowcheck(direct, ['approve', '--out', join(shards, 'all')]);
  await shadowcheck(merged, ['report', join(shards, 'all')]);
  expect((await shadowcheck(merged, ['approve'])).output).toContain('3 cases approved');
  expect(contentsOf(join(direct, 'baselines'))).toEqual(contentsOf(join(merged, 'baselines')));
});

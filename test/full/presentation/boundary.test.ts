import { afterAll, beforeAll, expect, it } from 'vitest';
import { auditPresentation } from '../../../src/checks/presentation/audit.ts';
import { logLineSchema } from '../../../src/model/evidence/presentation.ts';
import { PresentationLog } from '../../../src/model/evidence/presentation-log.ts';
import { openBrowser } from '../../support/node-browser.ts';

let browser: Awaited<ReturnType<typeof openBrowser>>;
beforeAll(async () => {
  browser = await openBrowser(new URL('./scenarios.js', import.meta.url));
});
afterAll(() => browser.close());

function expectSoundRecords(records) {
  const log = new PresentationLog(records.map((record) => logLineSchema.parse({ ...record, seen: { frame: 0 } })));
  expect(auditPresentation(log).map(({ rule, what }) => `${rule}: ${what}`)).toEqual([]);
}

function expectTrueShadows({ shadowed, wrong }) {
  expect(shadowed).toBeGreaterThan(30);
  expect(wrong / shadowed).toBeLessThan(0.025);
}

const refOf = ({ preparation }) => preparation.shadowViewPublicationRefs[0];
const dispositionsOf = ({ leaseDispositionById }) =>
  Object.values(leaseDispositionById).map((each) => each.disposition);
const absenceOf = ({ targetExecutions }, index = 0) => targetExecutions[index].snapshotId.absent;

it.each([185, 186, 187, 188])(
  'publishes what changed, and rebuilds after device.destroy(), on r%i',
  async (revision) => {
    const { first, still, moved, panned, lost, whileLost, rebuilt, rays, records } = await browser.call(
      revision,
      'life',
    );
    expect(first.preparation.resetDependencies).toMatchObject([{ consumerId: 'taa', action: 'reset-history' }]);
    expect(first.preparation.lightBasis).toEqual({ kind: 'authored' });
    expect(still).toMatchObject({ region: null, draws: 0 });
    expect(moved.region.prisms).toHaveLength(2);
    expect(moved.preparation.resetDependencies).toMatchObject([{ action: 'reject-region' }]);
    expect(dispositionsOf(moved.execution)).toEqual(['retired', 'retired', 'retired']);
    expect(panned.region).toBeNull();
    expect(refOf(panned).desiredCoverageEpoch).toBeGreaterThan(refOf(moved).desiredCoverageEpoch);
    expect(refOf(panned).visibilityFactorId).toBe(refOf(moved).visibilityFactorId);

    expect(lost).toMatchObject({ overallStatus: 'device-lost', deviceLossGeneration: 1 });
    expect(dispositionsOf(lost)).toEqual(['invalidated', 'invalidated', 'invalidated']);
    expect(whileLost).toMatchObject({ draws: 0, execution: { overallStatus: 'device-lost', snapshotIds: [] } });
    expect(rebuilt).toMatchObject({
      region: { kind: 'full-frame' },
      preparation: { deviceLossGeneration: 1 },
      execution: { overallStatus: 'completed' },
    });
    rays.forEach(expectTrueShadows);
    expectSoundRecords(records);
  },
);

it('writes nothing into a leased map, and takes a late change into the next snapshot', async () => {
  const { leasedPasses, leasedChange, laterChange, execution, delayed, overdue, records } = await browser.call(
    185,
    'leases',
  );
  expect([leasedPasses, leasedChange]).toEqual([0, 0]);
  expect(laterChange).toBeGreaterThan(100);
  expect(execution.deferredShadowViewIds).toContain(refOf(delayed).shadowViewId);
  expect(refOf(delayed).boundedDelay).toEqual({ frames: 1, maxFrames: 1 });
  expect(absenceOf(overdue.execution)).toContain('leased for 2 frames');
  expectSoundRecords(records);
});

it('records failed and cancelled targets, and keeps each view to its own history', async () => {
  const { partial, aborted, cancelled, afterCancelled, kinds, records } = await browser.call(185, 'failures');
  expect(partial.execution).toMatchObject({ overallStatus: 'partial-failure', snapshotIds: ['physics/2/screen'] });
  expect(absenceOf(partial.execution, 1)).toContain('changed since it was published');
  expect(partial.execution.leaseDispositionById['physics/2/lease'].joinedSnapshotIds).toEqual(['physics/2/screen']);
  expect(aborted).toMatchObject({ draws: 0, execution: { overallStatus: 'aborted', snapshotIds: [] } });
  expect(absenceOf(aborted.execution)).toContain('not finite');
  expect(Object.values(cancelled.targetExecutions[0].actionResults)).toEqual(['cancelled']);
  expect(afterCancelled.region.kind).toBe('full-frame');
  expect(kinds).toEqual([null, 'light-prisms']);
  expectSoundRecords(records);
});

it('draws nothing for a sound rebase, and everything for one that fails its round trip', async () => {
  const { firstDraws, render, kept, refused, records } = await browser.call(185, 'rebases');
  for (const outcome of [render, kept]) expect(outcome).toMatchObject({ draws: 0, region: null, changed: 0 });
  expect(kept.preparation.originShift).toEqual({ x: 128, y: 0, z: -64 });
  for (const [reason, { region, draws }] of Object.entries(refused)) {
    expect(region).toEqual({ kind: 'full-frame', reason: expect.stringContaining(reason) });
    expect(draws).toBeGreaterThanOrEqual(firstDraws);
  }
  expect(firstDraws).toBeGreaterThan(0);
  expectSoundRecords(records);
});

it('follows a physically sourced light, and refuses each unsound snapshot of it', async () => {
  const { accepted, refused, records } = await browser.call(185, 'sourcedLight');
  expect(accepted.towards).toEqual([expect.closeTo(-0.6), expect.closeTo(0.8), expect.closeTo(0)]);
  expectTrueShadows(accepted.rays);
  const snapshot = records.find(({ type }) => type === 'presentation/snapshot');
  expect(snapshot.views[0].attenuationFactorIds).toEqual(['cloud', refOf(accepted).visibilityFactorId]);
  for (const [reason, execution] of Object.entries(refused)) {
    expect(execution.overallStatus).toBe('aborted');
    expect(absenceOf(execution)).toContain(reason);
  }
  expectSoundRecords(records);
});

it('names the mistake in a wrong call', async () => {
  for (const [expected, message] of await browser.call(185, 'refusals')) expect(message).toContain(expected);
});

it('ghosts in the physics yard when the region is ignored, and not when it is rejected', async () => {
  const { rejecting, keeping } = await browser.call(185, 'ghosting', { lastFrame: 9, width: 256, height: 144 });
  expect(keeping).toBeGreaterThan(100);
  expect(rejecting).toBe(0);
});

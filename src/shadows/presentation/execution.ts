import type { PreparedView } from './bound-view.ts';
import type { DeviceLife } from './device-watch.ts';
import type { PhysicsPresentationCandidate } from './inputs.ts';
import type {
  ConsumerJoin,
  FrameExecutionRecord,
  LeaseDisposition,
  PhysicsPresentationSnapshot,
  TargetExecution,
} from './publications.ts';

/** One target's way through a frame. It has a snapshot, or else a failure. */
export interface TargetRun {
  targetId: string;
  views: PreparedView[];
  snapshot?: PhysicsPresentationSnapshot;
  failure?: string;
  outcome?: ConsumerJoin['outcome'];
}

/** Ids never recur, and a plain object would get a new hidden class for each. */
const byId = <Value>(): Record<string, Value> => Object.create(null);

function executionOf(
  { targetId, views, snapshot, failure = '', outcome }: TargetRun,
  isLost: boolean,
): TargetExecution {
  const sealedStatus = outcome === 'submitted' ? 'completed' : 'cancelled';
  const status = isLost ? 'device-lost' : snapshot ? sealedStatus : 'failed';
  const actionResults = byId<'executed' | 'cancelled'>();
  for (const { preparation } of views) {
    for (const { actionId } of preparation.resetDependencies)
      actionResults[actionId] = status === 'completed' ? 'executed' : 'cancelled';
  }
  return { targetId, status, snapshotId: snapshot?.snapshotId ?? { absent: failure }, actionResults };
}

/** What became of a frame, once its consumers have joined and its queue has completed or been lost. */
export function recordExecution(
  { candidateId, leaseId }: PhysicsPresentationCandidate,
  runs: TargetRun[],
  { isLost, generation }: DeviceLife,
  deferredShadowViewIds: string[],
): FrameExecutionRecord {
  const dispose = (joinedSnapshotIds: string[]): LeaseDisposition =>
    isLost
      ? { disposition: 'invalidated', joinedSnapshotIds, evidence: 'device-lost' }
      : { disposition: 'retired', joinedSnapshotIds, evidence: 'queue-completed' };
  const snapshotIds: string[] = [];
  const cacheCommits = [];
  const leaseDispositionById = byId<LeaseDisposition>();
  for (const { views, snapshot } of runs) {
    if (snapshot) snapshotIds.push(snapshot.snapshotId);
    for (const { preparation, commit } of views) {
      if (commit) cacheCommits.push(commit);
      for (const lease of preparation.resourceLeases)
        leaseDispositionById[lease.leaseId] = dispose(snapshot ? [snapshot.snapshotId] : []);
    }
  }
  leaseDispositionById[leaseId] = dispose(snapshotIds);

  const targetExecutions = runs.map((run) => executionOf(run, isLost));
  const completed = targetExecutions.filter(({ status }) => status === 'completed').length;
  const survival = completed === 0 ? 'aborted' : completed < runs.length ? 'partial-failure' : 'completed';
  return {
    type: 'presentation/execution',
    candidateId,
    overallStatus: isLost ? 'device-lost' : survival,
    deviceLossGeneration: generation + Number(isLost),
    snapshotIds,
    targetExecutions,
    cacheCommits,
    deferredShadowViewIds,
    leaseDispositionById,
  };
}

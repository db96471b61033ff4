import type { Entry, PresentationLog } from '../../model/evidence/presentation-log.ts';
import type { RecordViolation } from './faults.ts';

type Execution = Entry<'presentation/execution'>;

const ofFrame = <Record extends { candidateId: string }>(records: Record[], { candidateId }: Execution): Record[] =>
  records.filter((record) => record.candidateId === candidateId);

function* targetFlaws(execution: Execution, targetId: string, log: PresentationLog): Iterable<string> {
  const target = execution.targetExecutions.find((each) => each.targetId === targetId);
  if (!target) return yield `leaves out the target "${targetId}"`;
  const snapshot = ofFrame(log.all('presentation/snapshot'), execution).find((each) => each.targetId === targetId);
  if (snapshot ? target.snapshotId !== snapshot.snapshotId : typeof target.snapshotId === 'string')
    yield `must give "${targetId}" ${snapshot ? 'its snapshot id' : 'a typed absence, as it was never sealed'}`;

  const isSubmitted = snapshot && log.find('presentation/join', snapshot.snapshotId)?.outcome === 'submitted';
  const fate = isSubmitted ? 'completed' : snapshot ? 'cancelled' : 'failed';
  const status = execution.overallStatus === 'device-lost' ? 'device-lost' : fate;
  if (target.status !== status) yield `calls "${targetId}" ${target.status}, and it was ${status}`;
  for (const preparation of ofFrame(log.all('presentation/preparation'), execution)) {
    for (const { actionId } of preparation.targetId === targetId ? preparation.resetDependencies : []) {
      const result = target.actionResults[actionId];
      if (result !== (status === 'completed' ? 'executed' : 'cancelled'))
        yield `has the action "${actionId}" of a ${status} target as ${result ?? 'nothing'}`;
    }
  }
}

function* flawsOf(execution: Execution, log: PresentationLog): Iterable<string> {
  const { overallStatus, targetExecutions, snapshotIds, deviceLossGeneration } = execution;
  const targetIds = new Set(ofFrame(log.all('presentation/camera-view'), execution).map(({ targetId }) => targetId));
  for (const targetId of targetIds) yield* targetFlaws(execution, targetId, log);

  const sealed = ofFrame(log.all('presentation/snapshot'), execution).map(({ snapshotId }) => snapshotId);
  if (JSON.stringify(snapshotIds.toSorted()) !== JSON.stringify(sealed.toSorted()))
    yield `lists the snapshots [${snapshotIds.join(', ')}], and [${sealed.join(', ')}] were sealed`;

  const completed = targetExecutions.filter(({ status }) => status === 'completed').length;
  const survival = completed === 0 ? 'aborted' : completed < targetExecutions.length ? 'partial-failure' : 'completed';
  if (overallStatus !== 'device-lost') {
    if (overallStatus !== survival)
      yield `is ${overallStatus}, with ${completed} of ${targetExecutions.length} targets completed`;
    return;
  }
  for (const { candidateId, line, deviceLossGeneration: generation } of log.all('presentation/preparation')) {
    if (candidateId === execution.candidateId && generation >= deviceLossGeneration)
      yield 'lost its device, and does not advance deviceLossGeneration';
    if (line > execution.line && generation < deviceLossGeneration)
      yield `lost its device, and "${candidateId}" is still prepared under generation ${generation}`;
  }
}

export function* executions(log: PresentationLog): Iterable<RecordViolation> {
  for (const at of log.all('presentation/execution'))
    for (const what of flawsOf(at, log)) yield { rule: 'presentation/execution', at, what };
}

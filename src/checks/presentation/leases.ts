import type { Entry, PresentationLog, Showing } from '../../model/evidence/presentation-log.ts';
import { namesLight } from '../../model/geometry/affected-region.ts';
import { threshold } from '../../model/thresholds.ts';
import type { RecordViolation } from './faults.ts';

const FRAMES_IN_FLIGHT = threshold('presentation.framesInFlight');

export function* leasedWrites(log: PresentationLog): Iterable<RecordViolation> {
  for (const { snapshot, join, preparation, draws, view } of log.showings) {
    const sampled = new Set(draws.flatMap(({ textures }) => textures));
    for (const { light, texture } of log.between('observed/write', snapshot.line, join?.line)) {
      const ref = preparation.shadowViewPublicationRefs.find(
        ({ shadowOwner }) => !light || namesLight(shadowOwner, light),
      );
      if (!ref || !sampled.has(texture)) continue;
      const what = `was sealed, and then a pass drew into a map that "${view}" samples`;
      yield { rule: 'presentation/leased-write', at: snapshot, light: ref.shadowOwner, what };
    }
  }
}

function flawOfLease(
  execution: Entry<'presentation/execution'>,
  leaseId: string,
  consumers: Showing[],
  log: PresentationLog,
): string | undefined {
  if (!Object.hasOwn(execution.leaseDispositionById, leaseId)) return 'has no disposition for';
  const { disposition, evidence, joinedSnapshotIds } = execution.leaseDispositionById[leaseId];
  const isLost = execution.overallStatus === 'device-lost';
  const [wanted, proof] = isLost ? ['invalidated', 'device-lost'] : ['retired', 'queue-completed'];
  if (disposition !== wanted || evidence !== proof)
    return `is ${execution.overallStatus}, yet has ${disposition} on ${evidence}`;
  if (isLost) return undefined;
  const hasJoined = ({ snapshot, join }: Showing): boolean =>
    joinedSnapshotIds.includes(snapshot.snapshotId) && join !== undefined && join.line < execution.line;
  if (!consumers.every(hasJoined)) return 'did not wait for every consumer to join before it retired';
  const lastRead = Math.max(...consumers.flatMap(({ draws }) => draws.map(({ line }) => line)));
  if (
    lastRead >= 0 &&
    !log.between('observed/completion', lastRead, execution.line).some(({ lines }) => lines > lastRead)
  )
    return 'did not wait for the queue to complete before it retired';
}

export function* leaseEnds(log: PresentationLog): Iterable<RecordViolation> {
  const rule = 'presentation/lease';
  const candidates = log.all('presentation/candidate');
  for (const [index, candidate] of candidates.entries()) {
    const { candidateId, leaseId } = candidate;
    const at = log.find('presentation/execution', candidateId);
    if (!at) {
      if (index < candidates.length - FRAMES_IN_FLIGHT)
        yield { rule, at: candidate, what: 'has no execution record, so its leases never end' };
      continue;
    }
    const showings = log.showings.filter(({ snapshot }) => snapshot.candidateId === candidateId);
    const consumersByLease = new Map([[leaseId, showings]]);
    for (const preparation of log.all('presentation/preparation')) {
      if (preparation.candidateId !== candidateId) continue;
      const own = showings.filter((showing) => showing.preparation === preparation);
      for (const lease of preparation.resourceLeases) consumersByLease.set(lease.leaseId, own);
    }
    for (const [id, consumers] of consumersByLease) {
      const flaw = flawOfLease(at, id, consumers, log);
      if (flaw) yield { rule, at, what: `${flaw} the lease "${id}"` };
    }
  }
}

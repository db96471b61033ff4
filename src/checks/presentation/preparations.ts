import type { Entry, PresentationLog } from '../../model/evidence/presentation-log.ts';
import { isFullFrame, regionsOf, viewNameOf } from '../../model/geometry/affected-region.ts';
import type { RecordViolation } from './faults.ts';

type Preparation = Entry<'presentation/preparation'>;
type Ref = Preparation['shadowViewPublicationRefs'][number];
/** One light's maps, as one preparation has them. */
interface Maps {
  at: Preparation;
  ref: Ref;
}
type Flaw = [rule: RecordViolation['rule'], what: string];

const generationOf = ({ at, ref }: Maps): number | undefined =>
  at.resourceLeases.find(({ leaseId }) => leaseId === ref.resourceLeaseRefs[0])?.resourceGeneration;

const publicationsOf = ({ at, ref }: Maps): Preparation['reactivePublications'] =>
  at.reactivePublications.filter(({ resourceLeaseId }) => ref.resourceLeaseRefs.includes(resourceLeaseId));

/** The ids that a preparation uses and does not define. */
function danglingIds(at: Preparation): string[] {
  const { shadowViewPublicationRefs: refs, reactivePublications: publications, resetDependencies: actions } = at;
  const defined = new Set([
    ...at.resourceLeases.map(({ leaseId }) => leaseId),
    ...publications.map(({ publicationId }) => publicationId),
    ...actions.map(({ actionId }) => actionId),
  ]);
  return [
    ...refs.flatMap(({ resourceLeaseRefs }) => resourceLeaseRefs),
    ...publications.flatMap((each) => [each.resourceLeaseId, ...each.plannedConsumerActions]),
    ...actions.map(({ publicationId }) => publicationId),
  ].filter((id) => !defined.has(id));
}

function* ownFlaws(maps: Maps, log: PresentationLog): Iterable<Flaw> {
  const {
    shadowCommittedEpoch: committed,
    shadowContentEpoch: content,
    boundedDelay,
    cameraProjectionRevision,
  } = maps.ref;
  const revision = log.find('presentation/camera-view', maps.at.cameraViewId)?.cameraProjectionRevision;
  if (revision !== undefined && revision !== cameraProjectionRevision)
    yield ['presentation/reference', `is for projection ${cameraProjectionRevision}, and its camera has ${revision}`];
  if (committed > content) yield ['presentation/epoch', `commits epoch ${committed}, beyond its content's ${content}`];
  if (committed < content && boundedDelay.frames === 0)
    yield ['presentation/epoch', `samples epoch ${committed} of ${content}, and declares no delay`];
  if (boundedDelay.frames > boundedDelay.maxFrames)
    yield ['presentation/epoch', `is ${boundedDelay.frames} frames late, over its bound of ${boundedDelay.maxFrames}`];
  const publications = publicationsOf(maps);
  if (publications.length > 1)
    yield ['presentation/unpublished', `has ${publications.length} publications of one commit`];
  for (const { sourceVersion } of publications) {
    if (sourceVersion !== committed)
      yield ['presentation/epoch', `publishes version ${sourceVersion}, and has committed epoch ${committed}`];
  }
}

/** Why no history can outlive the step from one preparation to the next, if none can. */
function reasonToReset(last: Preparation, next: Preparation, log: PresentationLog): string | undefined {
  if (last.deviceLossGeneration !== next.deviceLossGeneration) return 'a lost device';
  const [from = 0, to = from] = [last, next].map(
    (each) => log.find('presentation/candidate', each.candidateId)?.physicsOriginEpoch,
  );
  const reached = log
    .between('presentation/rebase', last.line, next.line)
    .reduce((epoch, step) => (step.accepted && step.fromOriginEpoch === epoch ? step.toOriginEpoch : epoch), from);
  if (from !== to && reached !== to) return 'a change of the physics origin with no accepted transaction';
}

function* stepFlaws(last: Maps, next: Maps, log: PresentationLog): Iterable<Flaw> {
  const [was, is] = [last.ref, next.ref];
  const reason = reasonToReset(last.at, next.at, log);
  if (reason && !isFullFrame(regionsOf(next.at)))
    yield ['presentation/unpublished', `follows ${reason}, and does not reset the full frame`];
  if (last.at.deviceLossGeneration !== next.at.deviceLossGeneration) return;

  const isSameResource = generationOf(last) === generationOf(next);
  for (const field of ['shadowContentEpoch', 'shadowCommittedEpoch', 'desiredCoverageEpoch', 'commitSerial'] as const) {
    if (isSameResource && is[field] < was[field])
      yield ['presentation/epoch', `takes ${field} back from ${was[field]} to ${is[field]}`];
  }
  const hasCommitted = !isSameResource || is.commitSerial !== was.commitSerial;
  if (!hasCommitted || is.shadowCommittedEpoch === was.shadowCommittedEpoch) return;
  if (publicationsOf(next).length === 0)
    yield ['presentation/unpublished', `commits epoch ${is.shadowCommittedEpoch}, and publishes no region`];
  if (is.visibilityFactorId === was.visibilityFactorId)
    yield ['presentation/factor', `commits epoch ${is.shadowCommittedEpoch} under the last one's factor id`];
}

export function* preparations(log: PresentationLog): Iterable<RecordViolation> {
  const lasts = new Map<string, Maps>();
  const users = new Map<string, string>();
  for (const at of log.all('presentation/preparation')) {
    const view = viewNameOf(at);
    for (const id of danglingIds(at))
      yield { rule: 'presentation/reference', at, what: `names "${id}", which it does not define` };
    for (const ref of at.shadowViewPublicationRefs) {
      const { shadowOwner: light, shadowViewId } = ref;
      const [maps, key] = [{ at, ref }, JSON.stringify([view, light])];
      const last = lasts.get(key);
      lasts.set(key, maps);
      for (const [rule, what] of [...ownFlaws(maps, log), ...(last ? stepFlaws(last, maps, log) : [])])
        yield { rule, at, what, light };
      const mapsKey = JSON.stringify([at.candidateId, light, shadowViewId]);
      if (users.has(mapsKey))
        yield {
          rule: 'presentation/shared-coverage',
          at,
          light,
          what: `uses "${shadowViewId}", as "${users.get(mapsKey)}" does`,
        };
      users.set(mapsKey, view);
    }
  }
}

export function* factors(log: PresentationLog): Iterable<RecordViolation> {
  const rule = 'presentation/factor';
  for (const { snapshot, preparation, attenuationFactorIds } of log.showings) {
    const { lightBasis, shadowViewPublicationRefs } = preparation;
    const lighting =
      lightBasis.kind === 'physical' ? log.find('presentation/lighting', lightBasis.lightingSnapshotId) : undefined;
    for (const { visibilityFactorId: id, shadowOwner: light } of shadowViewPublicationRefs) {
      const count = attenuationFactorIds.filter((each) => each === id).length;
      if (count !== 1) yield { rule, at: snapshot, light, what: `lists the factor "${id}" ${count} times` };
      if (lighting?.attenuationFactorIds.includes(id))
        yield { rule, at: lighting, light, what: `lists the shadow's own factor "${id}"` };
    }
  }
}

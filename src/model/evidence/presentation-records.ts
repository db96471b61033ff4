import { z } from 'zod';

// src/shadows/presentation/publications.ts says what each record promises. Fields that no invariant reads are left out, and so allowed.

const id = z.string().min(1);
const ids = z.array(id);
const point = z.object({ x: z.number(), y: z.number(), z: z.number() });
const state = z.object({ seconds: z.number(), position: point, quaternion: point.extend({ w: z.number() }) });
const viewKey = { candidateId: id, targetId: id, viewId: id };

const affectedRegionSchema = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('full-frame') }),
  z.object({
    kind: z.literal('light-prisms'),
    renderToLight: z.array(z.number()).length(16),
    prisms: z.array(z.object({ x0: z.number(), y0: z.number(), x1: z.number(), y1: z.number(), near: z.number() })),
    margin: z.object({ leastMetres: z.number(), plane: z.array(z.number()).length(4) }),
  }),
]);
export type AffectedRegion = z.infer<typeof affectedRegionSchema>;

const preparationSchema = z.object({
  type: z.literal('presentation/preparation'),
  viewPreparationId: id,
  cameraViewId: id,
  ...viewKey,
  deviceLossGeneration: z.int(),
  lightBasis: z.discriminatedUnion('kind', [
    z.object({ kind: z.literal('authored') }),
    z.object({ kind: z.literal('physical'), lightingSnapshotId: id }),
  ]),
  originShift: point,
  shadowViewPublicationRefs: z
    .array(
      z.object({
        shadowOwner: id,
        shadowViewId: id,
        cameraProjectionRevision: z.int(),
        shadowContentEpoch: z.int(),
        shadowCommittedEpoch: z.int(),
        desiredCoverageEpoch: z.int(),
        commitSerial: z.int(),
        resourceLeaseRefs: ids.min(1),
        boundedDelay: z.object({ frames: z.int(), maxFrames: z.number() }),
        visibilityFactorId: id,
      }),
    )
    .min(1),
  reactivePublications: z.array(
    z.object({
      publicationId: id,
      kind: z.literal('shadow-content'),
      sourceVersion: z.int(),
      affectedRegion: affectedRegionSchema,
      resourceLeaseId: id,
      validity: z.enum(['valid', 'degraded']),
      plannedConsumerActions: ids,
    }),
  ),
  resourceLeases: z.array(z.object({ leaseId: id, shadowViewId: id, resourceGeneration: z.int() })),
  resetDependencies: z.array(
    z.object({ actionId: id, publicationId: id, action: z.enum(['reject-region', 'reset-history']) }),
  ),
});

const executionSchema = z.object({
  type: z.literal('presentation/execution'),
  candidateId: id,
  overallStatus: z.enum(['completed', 'partial-failure', 'aborted', 'device-lost']),
  deviceLossGeneration: z.int(),
  snapshotIds: ids,
  targetExecutions: z.array(
    z.object({
      targetId: id,
      status: z.enum(['completed', 'failed', 'cancelled', 'device-lost']),
      snapshotId: z.union([id, z.object({ absent: id })]),
      actionResults: z.record(id, z.enum(['executed', 'cancelled'])),
    }),
  ),
  leaseDispositionById: z.record(
    id,
    z.object({
      disposition: z.enum(['retired', 'invalidated']),
      joinedSnapshotIds: ids,
      evidence: z.enum(['queue-completed', 'device-lost']),
    }),
  ),
});

export const presentationRecordSchema = z.discriminatedUnion('type', [
  z.object({
    type: z.literal('presentation/candidate'),
    candidateId: id,
    contextId: id,
    presentationEpoch: z.int(),
    requestedInstant: z.object({ seconds: z.number() }),
    physicsOriginEpoch: z.int(),
    leaseId: id,
    presentedStatePairs: z.array(z.object({ bindingId: id, previousPresented: state, currentPresented: state })),
  }),
  z.object({
    type: z.literal('presentation/camera-view'),
    cameraViewId: id,
    ...viewKey,
    cameraId: z.int(),
    cameraProjectionRevision: z.int(),
  }),
  z.object({
    type: z.literal('presentation/rebase'),
    transactionId: id,
    fromOriginEpoch: z.int(),
    toOriginEpoch: z.int(),
    accepted: z.boolean(),
  }),
  z.object({ type: z.literal('presentation/lighting'), lightingSnapshotId: id, attenuationFactorIds: ids }),
  preparationSchema,
  z.object({
    type: z.literal('presentation/snapshot'),
    snapshotId: id,
    candidateId: id,
    targetId: id,
    views: z.array(z.object({ viewPreparationId: id, attenuationFactorIds: ids })).min(1),
  }),
  z.object({ type: z.literal('presentation/join'), snapshotId: id, outcome: z.enum(['submitted', 'cancelled']) }),
  executionSchema,
]);
export type PresentationRecord = z.infer<typeof presentationRecordSchema>;
export type Preparation = z.infer<typeof preparationSchema>;

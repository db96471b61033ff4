/**
 * The records that the boundary publishes. Each is frozen, and a frame publishes them in this order: `rebase`, `candidate`,
 * `lighting`, `camera-view`, `preparation`, `snapshot` (the seal), `join` and `execution`.
 *
 * - From seal to join nothing writes a view's maps. A frame that is prepared meanwhile declares the prior maps with a
 *   `boundedDelay`, and fails after `maxDelayFrames`. A lease pins whole textures, and retires only on
 *   `queue.onSubmittedWorkDone()`.
 * - The region holds the old and new bounds of each changed caster, bound or not. It is the full frame on a view's first
 *   frame, after one that was not drawn, and when the light, the filter or a level's validity changes. A commit of mere
 *   coverage publishes none.
 * - A frame with a target that cannot be sealed is a `partial-failure` if another completed, and else `aborted`.
 */

import type { Vector3Like } from 'three/webgpu';
import type {
  CameraViewPublication,
  LightingTransportSnapshot,
  PhysicsOriginRebaseTransaction,
  PhysicsPresentationCandidate,
} from './inputs.ts';

/** A rectangle across the light, extruded from `near` away from the light without end. */
export interface Prism {
  readonly x0: number;
  readonly y0: number;
  readonly x1: number;
  readonly y1: number;
  readonly near: number;
}

/** The receivers whose shadow may have changed. */
export type AffectedRegion =
  | { readonly kind: 'full-frame'; readonly reason: string }
  | {
      readonly kind: 'light-prisms';
      /** Column-major. */
      readonly renderToLight: readonly number[];
      readonly prisms: readonly Prism[];
      /** The filter's reach, which widens each prism: the larger of `leastMetres` and `plane · (position, 1)`. */
      readonly margin: { readonly leastMetres: number; readonly plane: readonly number[] };
    };

export interface ResourceLease {
  readonly leaseId: string;
  readonly shadowViewId: string;
  readonly resourceGeneration: number;
  readonly layout: { readonly mapSize: number; readonly layers: number };
  /** One queue runs its work in order, so a write that is submitted after the last read cannot disturb it. */
  readonly reuseProhibitedUntil: 'consumers-joined';
}

export interface ShadowViewPublicationRef {
  readonly shadowOwner: string;
  readonly shadowViewId: string;
  readonly cameraProjectionRevision: number;
  /** The newest content that correct shadows must show. */
  readonly shadowContentEpoch: number;
  /** The content that receivers sample. */
  readonly shadowCommittedEpoch: number;
  readonly desiredCoverageEpoch: number;
  /** Rises with each update that commits, be it content or mere coverage. */
  readonly commitSerial: number;
  readonly resourceLeaseRefs: readonly string[];
  /** For how many frames in a row the update has been put off, and the most that is allowed. */
  readonly boundedDelay: { readonly frames: number; readonly maxFrames: number };
  readonly visibilityFactorId: string;
}

export interface ReactivePublication {
  readonly publicationId: string;
  readonly kind: 'shadow-content';
  readonly sourceVersion: number;
  readonly affectedRegion: AffectedRegion;
  readonly resourceLeaseId: string;
  /** `degraded`: some receivers fall through to a coarser level. */
  readonly validity: 'valid' | 'degraded';
  readonly error: { readonly invalidCoverage: number };
  readonly plannedConsumerActions: readonly string[];
}

export interface ResetDependency {
  readonly actionId: string;
  readonly consumerId: string;
  readonly publicationId: string;
  readonly action: 'reject-region' | 'reset-history';
}

export type LightBasisDeclaration =
  { readonly kind: 'authored' } | { readonly kind: 'physical'; readonly lightingSnapshotId: string };

export interface ViewPreparationPublication {
  readonly type: 'presentation/preparation';
  readonly viewPreparationId: string;
  readonly candidateId: string;
  readonly cameraViewId: string;
  readonly targetId: string;
  readonly viewId: string;
  readonly deviceLossGeneration: number;
  readonly lightBasis: LightBasisDeclaration;
  /** All that rebases have subtracted from the scene's coordinates so far. Reprojection needs its change. */
  readonly originShift: Vector3Like;
  readonly shadowViewPublicationRefs: readonly ShadowViewPublicationRef[];
  readonly reactivePublications: readonly ReactivePublication[];
  readonly resourceLeases: readonly ResourceLease[];
  readonly resetDependencies: readonly ResetDependency[];
}

/** The seal of one target's frame. */
export interface PhysicsPresentationSnapshot {
  readonly type: 'presentation/snapshot';
  readonly snapshotId: string;
  readonly candidateId: string;
  readonly targetId: string;
  readonly views: readonly { readonly viewPreparationId: string; readonly attenuationFactorIds: readonly string[] }[];
}

/** A snapshot's consumer has submitted all that samples its maps, or never will. */
export interface ConsumerJoin {
  readonly type: 'presentation/join';
  readonly snapshotId: string;
  readonly outcome: 'submitted' | 'cancelled';
}

export interface TargetExecution {
  readonly targetId: string;
  /** `failed`: it was never sealed. `cancelled`: it was sealed and not drawn. */
  readonly status: 'completed' | 'failed' | 'cancelled' | 'device-lost';
  readonly snapshotId: string | { readonly absent: string };
  readonly actionResults: Readonly<Record<string, 'executed' | 'cancelled'>>;
}

export interface LeaseDisposition {
  readonly disposition: 'retired' | 'invalidated';
  readonly joinedSnapshotIds: readonly string[];
  readonly evidence: 'queue-completed' | 'device-lost';
}

export interface CacheCommit {
  readonly shadowViewId: string;
  readonly renders: number;
  readonly draws: number;
}

export interface FrameExecutionRecord {
  readonly type: 'presentation/execution';
  readonly candidateId: string;
  readonly overallStatus: 'completed' | 'partial-failure' | 'aborted' | 'device-lost';
  readonly deviceLossGeneration: number;
  readonly snapshotIds: readonly string[];
  readonly targetExecutions: readonly TargetExecution[];
  readonly cacheCommits: readonly CacheCommit[];
  /** Views with an update that met a lease. The next snapshot takes the change in. */
  readonly deferredShadowViewIds: readonly string[];
  readonly leaseDispositionById: Readonly<Record<string, LeaseDisposition>>;
}

export type PresentationRecord =
  | PhysicsPresentationCandidate
  | CameraViewPublication
  | PhysicsOriginRebaseTransaction
  | LightingTransportSnapshot
  | ViewPreparationPublication
  | PhysicsPresentationSnapshot
  | ConsumerJoin
  | FrameExecutionRecord;

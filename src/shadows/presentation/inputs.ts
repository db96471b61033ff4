/** The records that physics, cameras and lighting hand to the boundary. Lengths are metres in the physics frame. */

import type { QuaternionLike, Vector3Like } from 'three/webgpu';

export interface PhysicsInstant {
  readonly clockId: string;
  readonly seconds: number;
}

export interface Pose {
  readonly position: Vector3Like;
  readonly quaternion: QuaternionLike;
}

/** A pose as one frame shows it: interpolated to `seconds`, which is seldom the end of a fixed step. */
export interface PresentedState extends Pose {
  readonly seconds: number;
}

export interface PresentedStatePair {
  readonly bindingId: string;
  readonly previousPresented: PresentedState;
  readonly currentPresented: PresentedState;
}

/** What physics offers for one frame, to every view. */
export interface PhysicsPresentationCandidate {
  readonly type: 'presentation/candidate';
  readonly candidateId: string;
  readonly contextId: string;
  readonly presentationEpoch: number;
  readonly requestedInstant: PhysicsInstant;
  readonly physicsOriginEpoch: number;
  /** Shared by every target of the frame. */
  readonly leaseId: string;
  readonly presentedStatePairs: readonly PresentedStatePair[];
}

export interface CameraViewPublication {
  readonly type: 'presentation/camera-view';
  readonly cameraViewId: string;
  readonly candidateId: string;
  readonly targetId: string;
  readonly viewId: string;
  /** three's `id` of the camera. */
  readonly cameraId: number;
  readonly cameraProjectionRevision: number;
  /** The point of the physics frame that lies at the origin of the scene. */
  readonly renderOrigin: Vector3Like;
  /** Column-major. */
  readonly viewToRender: readonly number[];
  readonly projection: readonly number[];
}

/** Physics has subtracted `offset` from all of its positions. */
export interface PhysicsOriginRebaseTransaction {
  readonly type: 'presentation/rebase';
  readonly transactionId: string;
  readonly fromOriginEpoch: number;
  readonly toOriginEpoch: number;
  readonly offset: Vector3Like;
  readonly accepted: boolean;
  readonly transformedBindingIds: readonly string[];
}

export interface LightingTransportSnapshot {
  readonly type: 'presentation/lighting';
  readonly lightingSnapshotId: string;
  readonly contextId: string;
  readonly providerId: string;
  readonly signalId: string;
  /** The frame that directions are given in. Only `physics` can be bound. */
  readonly basis: string;
  /** The source's angular radius. */
  readonly supportRadians: number;
  readonly angularErrorRadians: number;
  readonly requestedInstant: PhysicsInstant;
  /** When the direction really held, on the provider's clock. */
  readonly actualPhysicsTime: PhysicsInstant;
  /** Needed where the provider has a clock of its own: its seconds plus `offsetSeconds` are the candidate's. */
  readonly clockMapping?: { readonly fromClockId: string; readonly toClockId: string; readonly offsetSeconds: number };
  readonly stateGeneration: number;
  readonly resourceGeneration: number;
  /** The provider's lease ends here, on the candidate's clock. */
  readonly leasedUntilSeconds: number;
  readonly validity: 'valid' | 'invalid';
  /** Unit vectors towards the source. */
  readonly sourceDirection: { readonly previousPresented: Vector3Like; readonly currentPresented: Vector3Like };
  /** What has attenuated this light already, such as cloud. */
  readonly attenuationFactorIds: readonly string[];
}

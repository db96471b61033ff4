import { Vector3, type Vector3Like } from 'three/webgpu';
import type {
  PhysicsOriginRebaseTransaction,
  PhysicsPresentationCandidate,
  Pose,
  PresentedState,
  PresentedStatePair,
} from './inputs.ts';
import { deepFreeze, frozenPoint } from './records.ts';

const { freeze } = Object;

/**
 * The physics side: pairs each frame's interpolated poses with those that the frame before it showed.
 *
 * @example
 * const candidate = publisher.publish(time, [['crate', { position, quaternion }]]);
 */
export class CandidatePublisher {
  private readonly contextId: string;
  private readonly clockId: string;
  private presented = new Map<string, PresentedState>();
  private epoch = 0;
  private originEpoch = 0;

  constructor({ contextId = 'physics', clockId = 'physics' } = {}) {
    this.contextId = contextId;
    this.clockId = clockId;
  }

  /** The poses are copied, so their objects can be used again. */
  publish(seconds: number, poses: Iterable<readonly [bindingId: string, pose: Pose]>): PhysicsPresentationCandidate {
    const before = this.presented;
    const pairs: PresentedStatePair[] = [];
    this.presented = new Map();
    for (const [bindingId, { position, quaternion }] of poses) {
      const { x, y, z, w } = quaternion;
      const currentPresented = freeze({ seconds, position: frozenPoint(position), quaternion: freeze({ x, y, z, w }) });
      this.presented.set(bindingId, currentPresented);
      pairs.push(freeze({ bindingId, previousPresented: before.get(bindingId) ?? currentPresented, currentPresented }));
    }
    const { contextId, clockId } = this;
    const candidateId = `${contextId}/${++this.epoch}`;
    return freeze({
      type: 'presentation/candidate',
      candidateId,
      contextId,
      presentationEpoch: this.epoch,
      requestedInstant: freeze({ clockId, seconds }),
      physicsOriginEpoch: this.originEpoch,
      leaseId: `${candidateId}/lease`,
      presentedStatePairs: freeze(pairs),
    });
  }

  /**
   * Call it when physics has subtracted `offset` from its positions, and hand the result to the next `prepare`.
   * `transform` is what the engine did to a body's position, rounding included; null says that it left the body out.
   */
  rebase(
    offset: Vector3Like,
    transform: (position: Vector3Like, bindingId: string) => Vector3Like | null = (position) =>
      new Vector3().subVectors(position, offset),
  ): PhysicsOriginRebaseTransaction {
    const transformedBindingIds: string[] = [];
    for (const [bindingId, state] of this.presented) {
      const position = transform(state.position, bindingId);
      if (!position) continue;
      this.presented.set(bindingId, freeze({ ...state, position: frozenPoint(position) }));
      transformedBindingIds.push(bindingId);
    }
    return deepFreeze({
      type: 'presentation/rebase',
      transactionId: `${this.contextId}/origin ${this.originEpoch + 1}`,
      fromOriginEpoch: this.originEpoch,
      toOriginEpoch: ++this.originEpoch,
      offset: frozenPoint(offset),
      accepted: true,
      transformedBindingIds,
    });
  }
}

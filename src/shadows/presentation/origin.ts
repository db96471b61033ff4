import { Vector3, type Vector3Like } from 'three/webgpu';
import { LightBasis } from '../core/light-basis.ts';
import type { PhysicsOriginRebaseTransaction, PhysicsPresentationCandidate } from './inputs.ts';
import { frozenPoint } from './records.ts';

/** A candidate, and where the scene's origin lay in its physics frame. */
export interface Placement {
  candidate: PhysicsPresentationCandidate;
  renderOrigin: Vector3Like;
}

export const ORIGIN = frozenPoint({ x: 0, y: 0, z: 0 });

/** What has been subtracted from the scene's coordinates between two frames. */
export function shiftBetween(before: Placement, after: Placement, rebase?: PhysicsOriginRebaseTransaction): Vector3 {
  const rebased = before.candidate.physicsOriginEpoch !== after.candidate.physicsOriginEpoch;
  return new Vector3().subVectors(after.renderOrigin, before.renderOrigin).add((rebased && rebase?.offset) || ORIGIN);
}

/**
 * Why cached depth cannot outlive a change of the physics origin, if it cannot. Each body's last presented position
 * must come out at the same point of light space by the old coordinates and by the new.
 */
export function problemWithRebase(
  before: Placement,
  after: Placement,
  rebase: PhysicsOriginRebaseTransaction | undefined,
  cache: { basis: LightBasis; bindingIds: string[]; toleranceMetres: number },
): string | undefined {
  const [from, to] = [before.candidate.physicsOriginEpoch, after.candidate.physicsOriginEpoch];
  if (rebase?.fromOriginEpoch !== from || rebase.toOriginEpoch !== to)
    return `no transaction leads from physics origin ${from} to ${to}`;
  if (!rebase.accepted) return `${rebase.transactionId} was not accepted`;

  const { basis, bindingIds, toleranceMetres } = cache;
  const rebasedBasis = new LightBasis(basis.forward, basis.anchor.clone().sub(shiftBetween(before, after, rebase)));
  const pairsOf = ({ candidate }: Placement) =>
    new Map(candidate.presentedStatePairs.map((pair) => [pair.bindingId, pair]));
  const [oldPairs, newPairs] = [pairsOf(before), pairsOf(after)];
  const transformed = new Set(rebase.transformedBindingIds);
  for (const id of bindingIds) {
    const [was, is] = [oldPairs.get(id)?.currentPresented, newPairs.get(id)?.previousPresented];
    if (!was || !is) continue;
    if (!transformed.has(id)) return `${rebase.transactionId} left "${id}" out`;
    const errorMetres = basis
      .toLight(new Vector3().subVectors(was.position, before.renderOrigin))
      .distanceTo(rebasedBasis.toLight(new Vector3().subVectors(is.position, after.renderOrigin)));
    if (!(errorMetres <= toleranceMetres))
      return `${rebase.transactionId} moved "${id}" by ${errorMetres.toPrecision(2)} m in light space`;
  }
}

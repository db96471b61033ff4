import { Matrix4, type Object3D, type Vector3Like } from 'three/webgpu';
import type { ClipmapShadowNode } from '../clipmap/clipmap-shadow-node.ts';
import type { PhysicsPresentationCandidate, Pose } from './inputs.ts';
import { refuse } from './records.ts';

interface Binding {
  object: Object3D;
  isMoving: boolean;
  /** The candidate that last had a pair for it. */
  pairedBy?: PhysicsPresentationCandidate;
}

const IDENTITY = new Matrix4();

const isFinitePose = ({ position: p, quaternion: q }: Pose): boolean =>
  Number.isFinite(p.x + p.y + p.z + q.x + q.y + q.z + q.w);

const samePose = ({ position: a, quaternion: p }: Pose, { position: b, quaternion: q }: Pose): boolean =>
  a.x === b.x && a.y === b.y && a.z === b.z && p.x === q.x && p.y === q.y && p.z === q.z && p.w === q.w;

/**
 * The objects that physics moves. They are posed from the candidate alone, so the old and new bounds that the node
 * invalidates are those of the two presented states, and never of a fixed step's end.
 */
export class BoundCasters {
  private readonly node: ClipmapShadowNode;
  private readonly bindings = new Map<string, Binding>();

  constructor(node: ClipmapShadowNode) {
    this.node = node;
  }

  get ids(): string[] {
    return [...this.bindings.keys()];
  }

  bind(bindingId: string, object: Object3D): void {
    if (!object?.isObject3D) refuse(`the caster "${bindingId}" must be an Object3D.`);
    if (this.bindings.has(bindingId)) refuse(`the caster "${bindingId}" is bound already.`);
    this.bindings.set(bindingId, { object, isMoving: false });
  }

  unbind(bindingId: string): void {
    const binding = this.bindings.get(bindingId);
    if (binding) this.route(binding, false);
    this.bindings.delete(bindingId);
  }

  /** Why the candidate cannot be presented, if it cannot. Pairs of bodies that are not bound here are let be. */
  problemWith(candidate: PhysicsPresentationCandidate): string | undefined {
    const { seconds } = candidate.requestedInstant;
    let checkedParent: Object3D | null = null;
    for (const { bindingId, previousPresented, currentPresented } of candidate.presentedStatePairs) {
      const binding = this.bindings.get(bindingId);
      if (!binding) continue;
      if (binding.pairedBy === candidate) return `"${bindingId}" has two presented state pairs`;
      binding.pairedBy = candidate;
      if (!isFinitePose(previousPresented) || !isFinitePose(currentPresented))
        return `the pose of "${bindingId}" is not finite`;
      if (currentPresented.seconds !== seconds)
        return `"${bindingId}" is posed at ${currentPresented.seconds} s, not interpolated to ${seconds} s`;
      const { parent } = binding.object;
      if (!parent || parent === checkedParent) continue;
      parent.updateWorldMatrix(true, false);
      if (!parent.matrixWorld.equals(IDENTITY))
        return `"${bindingId}" has a transformed parent, and its poses are in world space`;
      checkedParent = parent;
    }
    for (const [id, { pairedBy }] of this.bindings) {
      if (pairedBy !== candidate) return `"${id}" has no presented state pair`;
    }
  }

  present({ presentedStatePairs }: PhysicsPresentationCandidate, renderOrigin: Vector3Like): void {
    for (const { bindingId, previousPresented, currentPresented } of presentedStatePairs) {
      const binding = this.bindings.get(bindingId);
      if (!binding) continue;
      const { object } = binding;
      const { x, y, z, w } = currentPresented.quaternion;
      object.position.subVectors(currentPresented.position, renderOrigin);
      object.quaternion.set(x, y, z, w);
      if (!object.matrixAutoUpdate) object.updateMatrix();
      this.route(binding, !samePose(previousPresented, currentPresented));
    }
  }

  /** A body that wakes goes straight to the overlay, and one that sleeps may settle back into the cache. */
  private route(binding: Binding, isMoving: boolean): void {
    if (binding.isMoving !== isMoving) this.node.hint(binding.object, isMoving ? 'dynamic' : 'auto');
    binding.isMoving = isMoving;
  }
}

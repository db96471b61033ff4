import { Box3, Matrix4, type Object3D, Quaternion, Vector3, type Vector3Like } from 'three/webgpu';
import type { ClipmapShadowNode } from '../clipmap/clipmap-shadow-node.ts';
import type { PhysicsPresentationCandidate, Pose } from './inputs.ts';
import { refuse } from './records.ts';

interface Binding {
  object: Object3D;
  /** About the body's own origin, with its scale. */
  boundsLocal: Box3;
}

const IDENTITY = new Matrix4();
const UNIT = new Vector3(1, 1, 1);
/** Lets a sweep contain the bounds that the node measures for itself, whatever the rounding. */
const SLACK_METRES = 1e-6;
const position = new Vector3();
const rotation = new Quaternion();
const matrix = new Matrix4();
const swept = new Box3();

const isFinitePose = ({ position: p, quaternion: q }: Pose): boolean =>
  Number.isFinite(p.x + p.y + p.z + q.x + q.y + q.z + q.w);

const samePose = ({ position: a, quaternion: p }: Pose, { position: b, quaternion: q }: Pose): boolean =>
  a.x === b.x && a.y === b.y && a.z === b.z && p.x === q.x && p.y === q.y && p.z === q.z && p.w === q.w;

function measure(object: Object3D): Box3 {
  const bounds = new Box3();
  const visit = (part: Object3D, partToBody: Matrix4): void => {
    const { geometry } = part as { geometry?: { boundingBox: Box3; computeBoundingBox(): void } };
    geometry?.computeBoundingBox();
    if (geometry) bounds.union(geometry.boundingBox.clone().applyMatrix4(partToBody));
    for (const child of part.children) {
      if (child.matrixAutoUpdate) child.updateMatrix();
      visit(child, partToBody.clone().multiply(child.matrix));
    }
  };
  visit(object, new Matrix4().makeScale(object.scale.x, object.scale.y, object.scale.z));
  return bounds.expandByScalar(SLACK_METRES);
}

/** Grows `swept` by the box in that pose. Centre and extent take a tenth of the time of eight corners. */
function sweepTo({ min, max }: Box3, pose: Pose, renderOrigin: Vector3Like): void {
  const { x, y, z, w } = pose.quaternion;
  const { elements: m } = matrix.compose(position.subVectors(pose.position, renderOrigin), rotation.set(x, y, z, w), UNIT);
  position.addVectors(min, max).multiplyScalar(0.5).applyMatrix4(matrix);
  for (let axis = 0; axis < 3; axis++) {
    const extent =
      Math.abs(m[axis]) * (max.x - min.x) + Math.abs(m[axis + 4]) * (max.y - min.y) + Math.abs(m[axis + 8]) * (max.z - min.z);
    const centre = position.getComponent(axis);
    swept.min.setComponent(axis, Math.min(swept.min.getComponent(axis), centre - extent / 2));
    swept.max.setComponent(axis, Math.max(swept.max.getComponent(axis), centre + extent / 2));
  }
}

/** The objects that physics moves. They are posed from the candidate alone, so scene and records cannot disagree. */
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
    this.bindings.set(bindingId, { object, boundsLocal: measure(object) });
    this.node.hint(object, 'dynamic');
  }

  unbind(bindingId: string): void {
    const binding = this.bindings.get(bindingId);
    if (binding) this.node.hint(binding.object, 'auto');
    this.bindings.delete(bindingId);
  }

  /** Why the candidate cannot be presented, if it cannot. Pairs of bodies that are not bound here are let be. */
  problemWith({ presentedStatePairs: pairs, requestedInstant }: PhysicsPresentationCandidate): string | undefined {
    const paired = new Set<string>();
    for (const { bindingId, previousPresented, currentPresented } of pairs) {
      const binding = this.bindings.get(bindingId);
      if (!binding) continue;
      if (paired.has(bindingId)) return `"${bindingId}" has two presented state pairs`;
      paired.add(bindingId);
      if (!isFinitePose(previousPresented) || !isFinitePose(currentPresented))
        return `the pose of "${bindingId}" is not finite`;
      if (currentPresented.seconds !== requestedInstant.seconds)
        return `"${bindingId}" is posed at ${currentPresented.seconds} s, not interpolated to ${requestedInstant.seconds} s`;
      const { parent } = binding.object;
      if (parent?.parent && !parent.matrixWorld.equals(IDENTITY))
        return `"${bindingId}" has a transformed parent, and its poses are in world space`;
    }
    if (paired.size < this.bindings.size)
      return `"${this.ids.find((id) => !paired.has(id))}" has no presented state pair`;
  }

  /** Poses each object, and invalidates what it swept between its two presented states. */
  present({ presentedStatePairs }: PhysicsPresentationCandidate, renderOrigin: Vector3Like): void {
    for (const { bindingId, previousPresented, currentPresented } of presentedStatePairs) {
      const binding = this.bindings.get(bindingId);
      if (!binding) continue;
      const { object, boundsLocal } = binding;
      const { x, y, z, w } = currentPresented.quaternion;
      object.position.subVectors(currentPresented.position, renderOrigin);
      object.quaternion.set(x, y, z, w);
      if (!object.matrixAutoUpdate) object.updateMatrix();
      if (samePose(previousPresented, currentPresented) || boundsLocal.isEmpty()) continue;
      swept.makeEmpty();
      sweepTo(boundsLocal, previousPresented, renderOrigin);
      sweepTo(boundsLocal, currentPresented, renderOrigin);
      this.node.invalidate(swept, { moversOnly: true });
    }
  }
}

import type { InstancedMesh, Mesh, Object3D, SkinnedMesh } from 'three/webgpu';
import type { Triple } from '../../model/config/plan.ts';
import { moved } from '../../model/geometry/vector.ts';
import { type CasterBox, casterBoxes, MAX_INSTANCES } from './caster-boxes.ts';
import { worldSphereOf } from './caster-state.ts';
import { placeOf } from './scene-graph.ts';

const IDENTITY = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1];
/** Of a skeleton's largest side: how far its skin may lie from its bones. */
const FLESH = 0.15;

function around(caster: Object3D, points: Triple[], share: number): CasterBox {
  const [min, max] = [Math.min, Math.max].map(
    (pick) => [0, 1, 2].map((axis) => pick(...points.map((point) => point[axis]))) as Triple,
  );
  const margin = share * Math.max(...max.map((value, axis) => value - min[axis]));
  return { caster, worldToLocal: IDENTITY, min: moved(min, [1, 1, 1], -margin), max: moved(max, [1, 1, 1], margin) };
}

/** Boxes that hold all of a mesh as it stands now, however it is posed. */
export function boxesAround(mesh: Mesh): CasterBox[] {
  const { skeleton, count = 0 } = mesh as Partial<Pick<SkinnedMesh, 'skeleton'> & Pick<InstancedMesh, 'count'>>;
  if (skeleton && skeleton.bones.length > 2) return [around(mesh, skeleton.bones.map(placeOf), FLESH)];
  if (!skeleton && !('isBatchedMesh' in mesh) && count <= MAX_INSTANCES) return casterBoxes([mesh]);
  const { centre, radius } = worldSphereOf(mesh);
  return [
    around(
      mesh,
      [-radius, radius].map((reach) => moved(centre, [1, 1, 1], reach)),
      0,
    ),
  ];
}

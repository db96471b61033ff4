import type { Object3D } from 'three/webgpu';

type Flag = 'castShadow' | 'receiveShadow';

const isDrawn = (object: Object3D): boolean => 'material' in object;

/**
 * The meshes that lack a flag which their author set on a group above them, each with that group. three hands no flag
 * down. Where any mesh of the group has it, the author knows that, and the others are left out on purpose.
 */
export function flaggedByGroup(scene: Object3D, flag: Flag): Map<Object3D, Object3D> {
  const groups = new Map<Object3D, Object3D>();
  const visit = (object: Object3D): void => {
    if (!object[flag] || isDrawn(object) || 'isLight' in object) {
      if (!(object[flag] && isDrawn(object))) object.children.forEach(visit);
      return;
    }
    const meshes: Object3D[] = [];
    object.traverse((part) => isDrawn(part) && meshes.push(part));
    if (meshes.every((mesh) => !mesh[flag])) for (const mesh of meshes) groups.set(mesh, object);
  };
  visit(scene);
  return groups;
}

import type { Light, Object3D, Scene } from 'three/webgpu';
import type { ShadowLight } from '../../three/internals.ts';

/**
 * Notes where everything in a scene is, and returns what puts it back. An app's clock cannot run backwards, so this
 * stands in for it. What a shader or a buffer moves stays as it is, and the rays follow what is drawn either way.
 */
export function snapshot(scene: Scene): () => void {
  const objects = new Set<Object3D>();
  scene.traverse((object) => objects.add(object).add((object as ShadowLight).target ?? object));
  const saved = [...objects]
    .filter(({ isObject3D }) => isObject3D)
    .map((object) => {
      const { position, quaternion, matrix, children, visible, intensity } = object as Light;
      return {
        object,
        visible,
        intensity,
        children: [...children],
        position: position.clone(),
        quaternion: quaternion.clone(),
        matrix: matrix.clone(),
      };
    });
  return () => {
    for (const { object, visible, intensity, children, position, quaternion, matrix } of saved) {
      Object.assign(object, { visible, children: [...children] }, 'isLight' in object && { intensity });
      for (const child of children) child.parent = object;
      object.position.copy(position);
      object.quaternion.copy(quaternion);
      object.matrix.copy(matrix);
    }
    for (const { object } of saved) if (!object.parent) object.updateMatrixWorld(true);
  };
}

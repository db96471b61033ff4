import type { Object3D, Scene } from 'three/webgpu';
import type { ShadowLight } from '../../three/internals.ts';

/** Those that an object, a light, a scene or its fog has. The first are assigned, and the others copied into. */
const VALUES = ['visible', 'intensity', 'background', 'environmentIntensity', 'density'];
const COPIES = ['position', 'quaternion', 'scale', 'matrix', 'color', 'groundColor', 'background'];

interface Copyable {
  clone(): Copyable;
  copy(other: Copyable): void;
  isTexture?: boolean;
}

function fieldsOf(owner: object): () => void {
  const entries = (names: string[]) =>
    names.flatMap((name) => (name in owner ? [[name, Reflect.get(owner, name)]] : []));
  const values = Object.fromEntries(entries(VALUES));
  const copies = entries(COPIES).flatMap(([, live]: Copyable[]) =>
    live?.copy !== undefined && !live.isTexture ? [[live, live.clone()]] : [],
  );
  return () => {
    Object.assign(owner, values);
    for (const [live, saved] of copies) live.copy(saved);
  };
}

/**
 * Notes where everything in a scene is and how it is lit, and returns what puts it back. An app's clock cannot run backwards,
 * so this stands in for it. What a shader or a buffer moves stays as it is, and the rays follow what is drawn either way.
 */
export function snapshot(scene: Scene): () => void {
  const all = new Set<Object3D>();
  scene.traverse((object) => all.add(object).add((object as ShadowLight).target ?? object));
  const objects = [...all].filter(({ isObject3D }) => isObject3D);
  const families = objects.map((object) => ({ object, children: [...object.children] }));
  const restores = [...objects, scene.fog ?? {}].map(fieldsOf);
  return () => {
    for (const restore of restores) restore();
    for (const { object, children } of families) {
      object.children = [...children];
      for (const child of children) child.parent = object;
    }
    for (const object of objects) if (!object.parent) object.updateMatrixWorld(true);
  };
}

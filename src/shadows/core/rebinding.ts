import type { Camera, NodeBuilder } from 'three/webgpu';

interface RenderObject {
  camera: Camera;
  bundle: { needsUpdate: boolean } | null;
}

/** Decides, for one shader, which objects have their uniforms and bindings looked at. */
interface Observer {
  hasNode: boolean;
  needsRefresh(renderObject: RenderObject, frame: { renderId: number }): unknown;
}

/**
 * three does not revisit the textures of an object that has not changed. This makes it do so for the material being
 * built, whenever `texturesOf` returns another value than it did for that object before. Call it from `setup`.
 */
export function rebindOnChange(builder: NodeBuilder, texturesOf: (camera: Camera) => unknown): void {
  const observer = Reflect.get(builder, 'observer') as Observer | null;
  if (!observer) return;
  const needsRefresh = observer.needsRefresh.bind(observer);
  const bound = new WeakMap<RenderObject, unknown>();
  let renderId = -1;
  observer.needsRefresh = (renderObject, frame) => {
    const textures = texturesOf(renderObject.camera);
    const changed = bound.get(renderObject) !== textures;
    // Always asked, since this is also how three brings its record of the object up to date.
    const unforced = needsRefresh(renderObject, frame);
    // The first object of a render is asked before the shadow update that may replace its textures.
    if (!changed && renderId === frame.renderId) return unforced;
    renderId = frame.renderId;
    if (changed && renderObject.bundle) renderObject.bundle.needsUpdate = true;
    bound.set(renderObject, textures);
    // The answer's type differs by revision, so three is made to give it.
    const { hasNode } = observer;
    observer.hasNode = true;
    const answer = needsRefresh(renderObject, frame);
    observer.hasNode = hasNode;
    return answer;
  };
}

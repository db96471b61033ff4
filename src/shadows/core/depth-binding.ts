import { int } from 'three/tsl';
import { type Camera, type DepthTexture, type Node, type NodeBuilder, NodeUpdateType, TextureNode } from 'three/webgpu';

/**
 * A binding whose texture depends on the camera, or changes over time; see also `rebindOnChange`.
 * `idle` stands in when there is none, and must be a texture that no other binding uses.
 */
export function depthBinding(idle: DepthTexture, textureFor: (camera: Camera) => DepthTexture | undefined): Node {
  const node = new TextureNode(idle);
  const { setup } = node;
  return Object.assign(node, {
    // Only then does three give an unfiltered texture a sampler.
    gatherNode: int(0),
    // A shader keeps the texture that it was built with, and three would allocate that one again once it is freed.
    setup: (builder: NodeBuilder) => {
      node.value = idle;
      const output = setup.call(node, builder);
      node.updateType = NodeUpdateType.OBJECT;
      return output;
    },
    getUpdateType: () => NodeUpdateType.OBJECT,
    update: ({ camera }: { camera: Camera }) => {
      node.value = textureFor(camera) ?? idle;
    },
  });
}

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

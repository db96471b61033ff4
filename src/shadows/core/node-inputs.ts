import { type Node, NodeUpdateType } from 'three/webgpu';

/** Their result depends on their children and on the geometry alone. */
const PURE =
  /^(Const|Attribute|VertexColor|Operator|Math|Split|Join|Convert|Conditional|Var|Varying|UniformGroup)Node$/;
const INPUT = /^(Uniform|Texture)Node$/;

/**
 * The uniforms and textures that node graphs read, or null if they may read anything else, such as the clock.
 * An `Fn` gives null: its body is known only while a shader is built.
 */
export function inputsOf(graphs: Node[]): { value: unknown }[] | null {
  const nodes = new Set(graphs);
  const inputs: { value: unknown }[] = [];
  for (const node of nodes) {
    const type = node.type ?? '';
    const setsItself = type === 'UniformNode' && node.updateType !== NodeUpdateType.NONE;
    if (INPUT.test(type) && !setsItself) inputs.push(node as Node & { value: unknown });
    else if (!PURE.test(type)) return null;
    for (const child of node.getChildren()) nodes.add(child);
  }
  return inputs;
}

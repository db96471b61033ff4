import type { ProbeNeeds } from '../../model/protocol/probe.ts';
import { intercept } from '../runtime/intercept.ts';
import { noteCustomNode, noteCustomRoot } from '../three/custom-maps.ts';
import type { Backend, LightNode, LiveNode, NodeBuilder, RenderObject, ShadowLight } from '../three/internals.ts';
import type { DrawOwner } from './passes.ts';

const owners = new WeakMap<LiveNode, ShadowLight>();
const roots = new WeakMap<ShadowLight, LiveNode>();
/** By a builder's `updateNodes`, the one array that it hands on to the render objects that use its shader. */
const markedLights = new WeakMap<LiveNode[], ShadowLight[]>();
const shiningLights = new WeakMap<LiveNode[], ShadowLight[]>();
const watched = new WeakSet<LiveNode>();
let buildingFor: ShadowLight | null = null;

/** The light whose shadow term a node is part of: a cascade's node belongs to the sun, not to its placeholder. */
export const lightOwning = (node: LiveNode): ShadowLight | undefined => owners.get(node);

/** The node that materials really use for this light, which is not `shadow.shadowNode` if that was set too late. */
export const builtShadowNode = (light: ShadowLight): LiveNode | undefined => roots.get(light);

export const noteBuiltShadow = (light: ShadowLight, standIn: Partial<LiveNode>): void =>
  void roots.set(light, standIn as LiveNode);

const updateNodesOf = (owner: DrawOwner): LiveNode[] => (owner as RenderObject).getNodeBuilderState().updateNodes;

/** The lights whose terms are marked in this object's shader, in the order of their marks. */
export const lightsMarkedIn = (owner: DrawOwner): ShadowLight[] => markedLights.get(updateNodesOf(owner)) ?? [];

export function lightsShining(owner: DrawOwner): ShadowLight[] {
  const nodes = updateNodesOf(owner);
  const lights =
    shiningLights.get(nodes) ?? nodes.flatMap(({ isAnalyticLightNode, light }) => (isAnalyticLightNode && light) || []);
  shiningLights.set(nodes, lights);
  return lights;
}

/** The marks are comments, so the shader that draws the picture is the one that would have run without us. */
export const TERM_START = /\/\*shadow (\d+)\*\//g;
export const TERM_END = /\/\*shadow end (\w+)\*\//g;

function mark(snippet: string, type: string, builder: NodeBuilder, light: ShadowLight): string {
  const lights = markedLights.get(builder.updateNodes) ?? [];
  markedLights.set(builder.updateNodes, lights);
  if (!lights.includes(light)) lights.push(light);
  return `/*shadow ${lights.indexOf(light)}*/${snippet}/*shadow end ${type === 'color' ? 'vec3' : type}*/`;
}

function watchRoot(root: LiveNode, light: ShadowLight, marks: boolean): void {
  roots.set(light, root);
  noteCustomRoot(root, light);
  if (watched.has(root)) return;
  watched.add(root);
  intercept(root, 'build', (original, [builder, output]) => {
    const outer = buildingFor;
    buildingFor = light;
    try {
      const result = original(builder, output);
      const isTerm = marks && !outer && builder.buildStage === 'generate' && builder.shaderStage === 'fragment';
      if (!isTerm || output === 'void' || typeof result !== 'string' || !result) return result;
      return mark(result, output ?? root.getNodeType(builder), builder, light);
    } finally {
      buildingFor = outer;
    }
  });
}

function watchLightNode(lightNode: LightNode, marks: boolean): void {
  watched.add(lightNode);
  intercept(lightNode, 'setupShadow', (original, args) => {
    original(...args);
    if (lightNode.shadowNode) watchRoot(lightNode.shadowNode, lightNode.light, marks);
  });
}

/** Follows shader builds, to learn which nodes make each light's shadow and where its value stands in the shader. */
export function watchShadowTerms(backend: Backend, needs: ProbeNeeds): void {
  intercept(backend, 'createNodeBuilder', (original, args) => {
    const builder = original(...args);
    const addNode = builder.addNode;
    builder.addNode = (node) => {
      if (node.isAnalyticLightNode && !watched.has(node)) watchLightNode(node as LightNode, needs.replay === true);
      if (buildingFor) {
        // Older revisions build a node through a proxy, and update the node itself.
        owners.set(node.getSelf?.() ?? node, buildingFor);
        noteCustomNode(node, buildingFor, builder);
      }
      addNode.call(builder, node);
    };
    if (needs.plainShadows) {
      intercept(builder, 'build', (build) => {
        const { material } = builder;
        const tint = material?.receivedShadowNode;
        if (!material || !tint) return build();
        material.receivedShadowNode = null;
        try {
          return build();
        } finally {
          material.receivedShadowNode = tint;
        }
      });
    }
    return builder;
  });
}

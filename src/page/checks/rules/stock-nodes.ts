import type { Camera, LightShadow, OrthographicCamera } from 'three/webgpu';
import { builtShadowNode } from '../../renderer/shadow-terms.ts';
import { asCsm, type CsmNode, type ShadowLight } from '../../three/internals.ts';

export type LiveShadow = LightShadow<OrthographicCamera> & {
  shadowNode?: object | null;
  filterNode?: unknown;
};

export interface TileNode {
  config: { resolution: { width: number; height: number } };
  cameraArray: Camera;
}

export interface BuiltNode {
  node?: { isShadowNode?: boolean; shadowMap?: unknown };
  csm?: CsmNode;
  tile?: TileNode;
  /** The placeholder lights of cascades or tiles. */
  parts: ShadowLight[];
}

export const shadowOf = (light: ShadowLight): LiveShadow => light.shadow as LiveShadow;

/** The node that materials use for `light`. Stock nodes are told by their fields: class names do not survive minifying. */
export function builtNodeOf(light: ShadowLight): BuiltNode {
  const node = builtShadowNode(light) as
    | (BuiltNode['node'] & Partial<TileNode> & { lights?: ShadowLight[] })
    | undefined;
  const csm = asCsm(node);
  if (csm) return { node, csm, parts: csm.lights };
  if (node?.lights && node.cameraArray) return { node, tile: node as TileNode, parts: node.lights };
  return { node, parts: [] };
}

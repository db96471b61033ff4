export {
  type AtlasShadowNode,
  CachedPointShadowNode,
  CachedSpotShadowNode,
  type CascadeAtlasOptions,
  CascadeAtlasShadowNode,
  type LocalShadowOptions,
  restoreShadowNodes,
} from './nodes.ts';
export type { CascadeSettings, VisibilitySettings } from './settings.ts';
export type { ShadowStatus } from './status.ts';
export { withoutShadows } from './visibility-node.ts';

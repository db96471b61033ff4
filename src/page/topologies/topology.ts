import type { Camera, DirectionalLight, WebGPURenderer } from 'three/webgpu';
import type { TopologyPlan } from '../../model/config/plan.ts';
import type { BuiltScene, SetupLog } from '../stage/scene-module.ts';

/** The default export of a `custom` topology's module. */
export type AttachCustom = (context: {
  renderer: WebGPURenderer;
  scene: BuiltScene['scene'];
  camera: BuiltScene['camera'];
  light: DirectionalLight;
  options: Record<string, unknown>;
}) => unknown;

export interface TopologyContext {
  renderer: WebGPURenderer;
  built: BuiltScene;
  plan: TopologyPlan;
  log: SetupLog;
  /** Present for the kind `custom`. */
  attachCustom?: AttachCustom;
}

export interface AppliedTopology {
  /** Runs each frame, after the scene's `update` and before it renders through `camera` (by default its own). */
  beforeRender?(camera?: Camera): void;
  dispose?(): void;
}

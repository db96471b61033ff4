import type { Camera, Scene, WebGPURenderer } from 'three/webgpu';
import type { Quantities } from '../../model/result/quantity.ts';
import type { Orbit } from './orbit.ts';

export interface Tick {
  /** Seconds: `frame / refreshHz`. */
  time: number;
  frame: number;
}

export interface SceneContext {
  renderer: WebGPURenderer;
  /** Saves a cache or presentation record. */
  emit(record: object): void;
}

export interface BuiltScene {
  scene: Scene;
  camera: Camera;
  cameras?: Record<string, Camera>;
  /** Set by the glTF loader. A module's own is found through its controls. */
  orbit?: Orbit;
  moveCamera?(tick: Tick): void;
  update?(tick: Tick): void;
  render?(): void;
  dispose?(): void;
}

/** Where set-up code says what it derived on the user's behalf. */
export interface SetupLog {
  notes: string[];
  numbers: Quantities;
}

import type { Camera, Light, LightShadow, Node, NodeBuilder, Renderer } from 'three/webgpu';
import type { CommitLog } from '../core/commit-log.ts';
import type { FilterFeatures } from '../core/filter.ts';
import type { Receiver } from '../core/receiver.ts';
import type { Viewer } from '../core/view-pool.ts';
import type { ShadowDescription } from '../description.ts';
import type { LoggedMap } from './logged-map.ts';
import type { SceneWatch, Watcher } from './scene-watch.ts';
import type { VisibilitySettings } from './settings.ts';

export type ShadowLight = Light & { shadow: LightShadow };

/** What a light's maps know of the node that owns them. All of it is live. */
export interface Owner<OfLight extends ShadowLight = ShadowLight, Settings = VisibilitySettings> {
  readonly light: OfLight;
  readonly log: CommitLog;
  settings: Readonly<Settings>;
  /** Texels along a map's side. */
  mapSize: number;
  /** The largest kernel. */
  radiusTexels: number;
  contentEpoch: number;
}

/** Maps that the pass budget grants or defers together. */
export type Job = readonly LoggedMap[];

/** What the receivers' shader is built for. */
export interface ShaderKind {
  builder: NodeBuilder;
  features: FilterFeatures;
}

/** The maps' answer for one receiver. What is seldom needed is built in the branch that calls for it. */
export interface MapSample {
  /** 1 where the light arrives. */
  visibility: Node<'float'>;
  /** A unit vector, in view space. */
  towardsLight(): Node<'vec3'>;
  /** The width of a texel there; 0 where no map reaches. */
  texelMetres(): Node<'float'>;
  /** Multiplies the light's colour while the tint is shown. */
  tint?(): Node<'vec3'>;
}

/** All that differs between a sun, a spot light and a point light. */
export interface LightMaps extends Watcher {
  /** Sets the pose that each of the camera's maps should have. Draws nothing. */
  plan(renderer: Renderer, viewer: Viewer, watch: SceneWatch): Job[];
  /** Builds the receivers' shader, which reads committed state only. Call inside `Fn`. */
  sample(surface: Receiver, kind: ShaderKind): MapSample;
  /** Differs whenever the camera's receivers must bind other textures. */
  storageOf(camera: Camera): object | undefined;
  describe(camera: Camera): ShadowDescription;
  /** Frees all that is on the GPU. The next plan starts afresh. */
  release(reason: string): void;
}

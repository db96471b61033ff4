import type { Camera, Light, LightShadow, Node, NodeBuilder, Renderer } from 'three/webgpu';
import type { Grid, Policy } from '../core/cached-map.ts';
import type { Caster } from '../core/caster.ts';
import type { CasterTracker } from '../core/caster-tracker.ts';
import type { CommitLog } from '../core/commit-log.ts';
import type { FilterFeatures } from '../core/filter.ts';
import type { MapSet } from '../core/map-set.ts';
import type { Receiver } from '../core/receiver.ts';
import type { Rect } from '../core/rect.ts';
import type { Watcher } from '../core/scene-watch.ts';
import type { Viewer } from '../core/view-pool.ts';
import type { ShadowDescription } from '../description.ts';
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
}

/** A redraw is one pass, which is what the budget counts. */
export const POLICY: Policy = { maxDirtyRects: 1, hasOverlay: false, fallsThrough: false };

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
  /** The pass budget grants or defers its maps together. */
  readonly waitsAsOne: boolean;
  /** Gives each of the camera's maps the grid that it should have. Draws nothing. */
  aim(renderer: Renderer, viewer: Viewer, tracker: CasterTracker): MapSet;
  /** At least those that cover `texels`. Absent: each pass looks through them all. */
  castersIn?(grid: Grid, texels: Rect): Caster[];
  /** Builds the receivers' shader, which reads committed state only. Call inside `Fn`. */
  sample(surface: Receiver, kind: ShaderKind): MapSample;
  /** Differs whenever the camera's receivers must bind other textures. */
  storageOf(camera: Camera): object | undefined;
  describe(camera: Camera): ShadowDescription;
  /** Frees all that is on the GPU. The next update starts afresh. */
  release(reason: string): void;
}

import type { BufferGeometry, Material, Object3D, Texture, WebGPURenderer } from 'three/webgpu';
import type { RendererKind } from '../../model/config/plan.ts';
import type { Environment } from '../../model/evidence/case.ts';
import type { Image } from '../../model/evidence/image.ts';
import type { Layout } from '../../model/evidence/resources.ts';
import type { RasterWork, ReceiverWork } from '../../model/evidence/trace.ts';
import type { SurfaceData } from '../../model/geometry/surface.ts';
import type { ShadowLight } from '../three/internals.ts';
import type { CasterVertices } from './caster-geometry.ts';
import type { DrawCommand, OwnedCommand, Pass, Pipeline } from './passes.ts';
import type { RenderCall } from './render-calls.ts';
import type { TextureInfo, ViewInfo } from './resources.ts';
import type { Span } from './workload/spans.ts';

/** The draws of one pass, to be run again once for each layer of a surface. */
export interface SurfaceRequest<Command = DrawCommand> {
  call: RenderCall;
  pass: Pass;
  draws: OwnedCommand<Command>[];
  /** A draw's fragments of a lower alpha are left out, and what lies behind them is read. */
  leastAlphaOf(command: OwnedCommand): number;
  /** For each layer, its lights. */
  layers: ShadowLight[][];
}

/** A surface with its colours: as they were, and with each light's shadow term at its other end. */
export interface ShadingRequest<Command = DrawCommand> extends SurfaceRequest<Command> {
  /** A term that is nearer to 1 than to `darkest` becomes `darkest`, and any other becomes 1. */
  flips: { light: ShadowLight; darkest: number }[];
}

/** From the top row. */
export interface Shading {
  layers: SurfaceData['layers'];
  /** A word of `packed-colour.ts` a pixel: as rendered, then for each flip. What blends lies over mid grey. */
  colours: Uint32Array[];
  /** Four floats a pixel. The last three say where in the world the shader looks its shadows up, before any bias, or are NaN. */
  lookups?: Float32Array;
  isToneMapped: boolean;
}

export interface PassTiming {
  /** Null for a compute pass. */
  pass: Pass | null;
  /** Null where the pass could not be timed. */
  span: Span | null;
  /** Indirect draws whose sizes are missing from its counts. */
  unreadDraws: number;
}

/** What not every renderer or device offers. */
export interface Capabilities {
  /** Whether the GPU's time can be read for each pass. */
  timesPasses: boolean;
}

/**
 * All that the checks need of a graphics API, for one renderer. A probe also reports what it sees as it happens: in
 * `passes.ts`, `resources.ts` and `render-calls.ts`. A reading that it cannot take throws a `PageProblem`.
 */
export interface RendererProbe {
  readonly kind: RendererKind;
  readonly capabilities: Capabilities;
  readonly isDepthReversed: boolean;
  /** Tells the renderer that a frame begins, and its number if one is given. */
  beginFrame(id?: number): void;
  describeAdapter(): Environment['adapter'];
  /** Throws if the device or the context has been lost. */
  assertAlive(): void;
  /** Resolves when the GPU has done all that it was given. */
  finish(): Promise<void>;

  isOnScreen(pass: Pass): boolean;
  /** RGBA with premultiplied alpha, from the top row. */
  readCanvas(): Promise<Image>;

  /** Runs draws again and reads the layers of a `SurfaceData`. The GPU has its work before this returns. */
  readSurfaceLayers(request: SurfaceRequest): Promise<Uint32Array[]>;
  readShading(request: ShadingRequest): Promise<Shading>;
  /** Runs the draws' vertex shaders. Only those for which `needsShader` is set can be asked for their opacity. */
  readCasters(commands: OwnedCommand[], needsShader: boolean[]): Promise<CasterVertices>;
  /** Draws a light's one plain map again, as its shadow camera now stands. Call it as the picture's call ends. */
  redrawMap(light: ShadowLight, call: RenderCall): void;
  isLitBy(command: OwnedCommand, light: ShadowLight): boolean;
  texturesBoundBy(command: OwnedCommand): TextureInfo[];

  /** Timed frames turn this off, so that they pay for counting alone. */
  keepCommands(keep: boolean): void;
  /**
   * Calls `begin` for each pass from now on, with null for a compute pass. The result stops that, and resolves when
   * the GPU has finished and the passes' times and counts are filled in.
   */
  meterPasses(begin: (pass: Pass | null) => PassTiming): () => Promise<void>;
  /** Counts a depth pass's fragments. Call it as the pass's render call ends. */
  readRasterWork(pass: Pass): Promise<RasterWork>;
  /** Counts the receiver pixels of a picture's render call, and their reads. Call it as the call ends. */
  readReceiverWork(call: RenderCall): Promise<Required<ReceiverWork>>;

  /** What three has allocated for this texture, if anything. */
  viewOfTexture(texture: Texture): ViewInfo | undefined;
  /** A grid of a depth map's values, from the top row. Rejects if it cannot be sampled. */
  readDepths(view: ViewInfo, width: number, height: number): Promise<Float32Array>;
  /** Of these pipelines, and of the page's compute pipelines. */
  layoutsOf(pipelines: Pipeline[]): Layout[];
  /** From now on, has `around` run the renderer's work for each object that it draws. */
  watchObjects(
    around: (object: Object3D, geometry: BufferGeometry, material: Material, work: () => void) => void,
  ): void;
  /** From now on, reports the bytes of each of the page's own reads from the GPU. */
  watchReadback(listener: (bytes: number) => void): void;
  /** From now on, calls `onWait` when the page asks to hear that the GPU has finished, and its result when it has. */
  watchCompletions(onWait: () => () => void): void;
}

/** The parts of a probe that depend on the renderer, and not on the graphics API. */
export type RendererParts = Pick<
  RendererProbe,
  'isDepthReversed' | 'beginFrame' | 'redrawMap' | 'isLitBy' | 'watchObjects'
>;

export const probes = new WeakMap<WebGPURenderer, RendererProbe>();

export const probeOf = (renderer: WebGPURenderer): RendererProbe => probes.get(renderer) as RendererProbe;

/** The graphics API's complaints that have not been reported yet. */
export const validationErrors = new Set<string>();

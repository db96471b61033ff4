import { LIGHTS_PER_LAYER, type SurfaceData } from '../../model/geometry/surface.ts';
import { threshold } from '../../model/thresholds.ts';
import { PageProblem } from '../runtime/page-problem.ts';
import { type AnyMaterial, isCatcher, isClearGlass, NORMAL_BLENDING } from '../three/caster-state.ts';
import type { ShadowLight } from '../three/internals.ts';
import { shadowLightsOf } from '../three/scene-graph.ts';
import type { OwnedCommand } from './passes.ts';
import { probeOf, type Shading, type ShadingRequest, type SurfaceRequest } from './probe.ts';
import { hasCanvasShape, type RenderCall } from './render-calls.ts';

const [CUSTOM_BLENDING, ONE_MINUS_SOURCE_ALPHA] = [5, 205];
const VEIL_OPACITY = threshold('truth.veilOpacity');

export interface SurfaceReading {
  data: SurfaceData;
  /** What each draw index of the surface stands for. */
  draws: OwnedCommand[];
}

export const blankView = (): PageProblem =>
  new PageProblem('blank', 'The camera sees no object.', 'Aim the view at the scene.');

/** The call's draws of scene objects, without the output pass that follows them. */
export const sceneDrawsOf = ({ passes, camera, arrayCamera = camera }: RenderCall): OwnedCommand[] =>
  passes
    .flatMap(({ commands }) => commands)
    .filter((command): command is OwnedCommand => command.owner?.camera === arrayCamera);

/** Backgrounds and overlays ignore depth and shadows, and a proxy that only casts writes nothing: none is a surface. */
const showsSurface = ({ pipeline, owner }: OwnedCommand): boolean =>
  (pipeline.testsDepth || owner.object.receiveShadow) && (pipeline.writesColour || pipeline.writesDepth);

export const showsSurfaces = (call: RenderCall): boolean => sceneDrawsOf(call).some(showsSurface);

/** How much of the shadows a call shows: its pixels times its draws, of which those that read a shadow count most. */
export function shadowsShownBy(call: RenderCall): number {
  const [probe, lights] = [probeOf(call.renderer), shadowLightsOf(call.scene)];
  const draws = sceneDrawsOf(call).filter(showsSurface);
  const lit = draws.filter((command) => lights.some((light) => probe.isLitBy(command, light)));
  const [, , width = 0, height = 0] = call.passes[0]?.viewport ?? [];
  return (hasCanvasShape(call) ? width * height : 1) * (lit.length + draws.length / 1e6);
}

/** A shadow catcher is faint exactly where it is lit. */
const leastAlphaOf = ({ pipeline, owner }: OwnedCommand): number =>
  pipeline.blends && !isCatcher(owner.material) ? 0.5 : 0;

/** Adding and multiplying leave the pattern of what lies behind, at any alpha. */
const coversByAlpha = ({ blending, blendDst }: AnyMaterial): boolean =>
  blending === CUSTOM_BLENDING ? blendDst === ONE_MINUS_SOURCE_ALPHA : blending === NORMAL_BLENDING;

/** Whether it lies over the picture, whatever its flags say, and not among the things that shadows fall on. */
const isOverlay = ({ pipeline, owner }: OwnedCommand): boolean =>
  !isCatcher(owner.material) && (!pipeline.testsDepth || owner.object.parent === owner.camera);

type SurfaceDraws = Omit<SurfaceRequest, 'layers'>;

/**
 * The draws of the surfaces on which a viewer sees shadows. A window, shallow water, a shaft of light or a vignette is
 * a veil: it shows no shadow of its own, and those behind it show through, except at pixels where it is dense.
 */
export function unveiledDrawsOf(call: RenderCall): SurfaceDraws {
  const [all, probe, lights] = [surfaceDrawsOf(call), probeOf(call.renderer), shadowLightsOf(call.scene)];
  const showsShadows = (command: OwnedCommand): boolean =>
    command.owner.object.receiveShadow && !isOverlay(command) && lights.some((light) => probe.isLitBy(command, light));
  const veils = new Set(all.draws.filter((command) => command.pipeline.blends && !showsShadows(command)));
  const isSheer = (material: AnyMaterial): boolean => material.opacity <= VEIL_OPACITY || !coversByAlpha(material);
  const draws = all.draws.filter(
    (command) => !isClearGlass(command.owner.material) && !(veils.has(command) && isSheer(command.owner.material)),
  );
  if (draws.length === 0) return all;
  return { ...all, draws, leastAlphaOf: (command) => (veils.has(command) ? VEIL_OPACITY : leastAlphaOf(command)) };
}

export function surfaceDrawsOf(call: RenderCall): SurfaceDraws {
  const draws = sceneDrawsOf(call).filter(showsSurface);
  const pass = call.passes.find(({ commands }) => commands.includes(draws[0]));
  if (!pass) throw blankView();
  return { call, pass, draws, leastAlphaOf };
}

function requestOf(call: RenderCall, lights: ShadowLight[], drawsOf: typeof surfaceDrawsOf): SurfaceRequest {
  const layers = Array.from({ length: Math.max(1, Math.ceil(lights.length / LIGHTS_PER_LAYER)) }, (_, layer) =>
    lights.slice(layer * LIGHTS_PER_LAYER, (layer + 1) * LIGHTS_PER_LAYER),
  );
  return { ...drawsOf(call), layers };
}

/** Call it before anything is awaited, since the camera may be moved then. */
function viewOf({ call: { camera }, pass }: SurfaceRequest): Omit<SurfaceData, 'layers'> {
  const { width, height } = pass.attachments[0].info;
  const viewToWorld = camera.matrixWorldInverse.clone().invert().toArray();
  return { width, height, viewport: pass.viewport, projection: camera.projectionMatrix.toArray(), viewToWorld };
}

/**
 * Runs a finished call's draws again and reads, for each pixel, the surface and the very shadow terms that lit it.
 * Call it as the call ends: the GPU work is submitted before this returns.
 */
export async function readSurface(
  call: RenderCall,
  lights: ShadowLight[],
  drawsOf = surfaceDrawsOf,
): Promise<SurfaceReading> {
  const request = requestOf(call, lights, drawsOf);
  const view = viewOf(request);
  return { data: { ...view, layers: await probeOf(call.renderer).readSurfaceLayers(request) }, draws: request.draws };
}

/** As `readSurface`, of what is not veiled, and with its colours. */
export async function readShadedSurface(
  call: RenderCall,
  flips: ShadingRequest['flips'],
  drawsOf = unveiledDrawsOf,
): Promise<SurfaceReading & { shading: Shading }> {
  const lights = flips.map(({ light }) => light);
  const request = requestOf(call, lights, drawsOf);
  const view = viewOf(request);
  const shading = await probeOf(call.renderer).readShading({ ...request, flips });
  return { data: { ...view, layers: shading.layers }, draws: request.draws, shading };
}

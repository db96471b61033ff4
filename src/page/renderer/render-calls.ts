import type { Camera, LightShadow, Mesh, RenderTarget, Scene, WebGPURenderer } from 'three/webgpu';
import { realNow } from '../runtime/clock.ts';
import { Signal } from '../runtime/intercept.ts';
import type { ShadowLight } from '../three/internals.ts';
import { buffersOf } from '../three/old-revisions.ts';
import { type Pass, passBegun } from './passes.ts';

/** Why the renderer is working: for a light's maps, for contact shadows, or for the picture. */
export interface Purpose {
  role: 'shadow' | 'contact' | 'picture';
  /** Unknown for a map that is drawn outside any node's update. */
  light?: ShadowLight;
  /** The settings of the map being drawn: a cascade has its own. */
  shadow?: LightShadow;
}

/** A shadow camera as it stood when a map was drawn. */
export interface MapView {
  camera: Camera;
  /** Tells it from the other maps of that camera. */
  place: string;
  /** With depth from 0, nearest to the light, to 1, whatever the renderer's own convention. */
  worldToClip: number[];
  width: number;
  height: number;
  layersMask: number;
}

/** One `renderer.render()`, with the passes that it began itself. */
export interface RenderCall extends Purpose {
  renderer: WebGPURenderer;
  scene: Scene;
  camera: Camera;
  /** Where this is one camera's part of a split screen, the camera that was given to `render`. */
  arrayCamera?: Camera;
  target: RenderTarget | null;
  passes: Pass[];
  /** The maps that it drew, where one camera is moved from one to the next. */
  views?: MapView[];
  /** Real milliseconds from the start of its first pass to its submission. What it spent before that was traversal. */
  encodeMs: number;
}

export const callBegun = new Signal<[RenderCall]>();
/** Sent while the call's target is still set and its uniforms are still on the GPU. */
export const callEnded = new Signal<[RenderCall]>();
export const callDropped = new Signal<[RenderCall]>();
/** The textures that are known to hold contact shadows. What draws to them is contact work. */
export const contactTargets = new WeakSet<object>();
/** Real milliseconds of each outermost stretch of shadow or contact work: change detection, culling and encoding. */
export const shadowWorkDone = new Signal<[Purpose, number]>();
/** Real milliseconds that the harness took within a frame. */
export const harnessWorkDone = new Signal<[number]>();

export const PICTURE: Purpose = { role: 'picture' };
const passContexts = new WeakMap<Pass, { purpose: Purpose; call: RenderCall | null }>();
let purpose = PICTURE;
let call: RenderCall | null = null;
let holding = false;
let isDropped: ((call: RenderCall) => boolean) | null = null;

export const currentPurpose = (): Purpose => purpose;
export const purposeOf = (pass: Pass): Purpose => passContexts.get(pass)?.purpose ?? PICTURE;
/** Null for a pass outside any render call, such as a bare clear or a texture's mipmaps. */
export const callOf = (pass: Pass): RenderCall | null => passContexts.get(pass)?.call ?? null;

passBegun.listen((pass) => {
  const ownCall = call?.role === purpose.role ? call : null;
  passContexts.set(pass, { purpose, call: ownCall });
  ownCall?.passes.push(pass);
});

/** Returns what leaves the purpose again. */
function enter(next: Purpose): () => void {
  const outer = purpose;
  const startMs = realNow();
  purpose = next;
  return () => {
    purpose = outer;
    if (outer.role === 'picture' && next.role !== 'picture') shadowWorkDone.send(next, realNow() - startMs);
  };
}

export function serve<Result>(next: Purpose, work: () => Result): Result {
  const leave = enter(next);
  try {
    return work();
  } finally {
    leave();
  }
}

/** Counts `work` as this light's shadow work. For a node that updates itself ahead of the frame. */
export function asShadowWork<Result>(light: ShadowLight, work: () => Result): Result {
  return serve({ role: 'shadow', light }, work);
}

/** Keeps `work` out of the frame's CPU time. For what the harness does and a user's app would not. */
export function asHarnessWork(work: () => void): void {
  const startMs = realNow();
  work();
  harnessWorkDone.send(realNow() - startMs);
}

/** Renders with every shadow map, and the matrices that sample it, left as they are. */
export function withShadowsHeld<Result>(work: () => Result): Result {
  holding = true;
  try {
    return work();
  } finally {
    holding = false;
  }
}

export const areShadowsHeld = (): boolean => holding;

/** The calls that `which` picks do nothing, until it is replaced by null. */
export function dropCalls(which: typeof isDropped): void {
  isDropped = which;
}

/** The innermost render call that is under way. */
export const currentCall = (): RenderCall | null => call;

/** Runs `work` as the picture's, and as no part of any render call. */
export function apartFromCalls(work: () => void): void {
  const outer = call;
  call = null;
  try {
    serve(PICTURE, work);
  } finally {
    call = outer;
  }
}

/** Runs `work` as one render call. */
export function runCall(
  given: Purpose,
  renderer: WebGPURenderer,
  scene: Scene,
  camera: Camera,
  work: () => void,
): void {
  const outer = call;
  const target = renderer.getRenderTarget();
  const next: Purpose =
    given.role === 'picture' && target && contactTargets.has(target.texture) ? { role: 'contact' } : given;
  const own: RenderCall = { ...next, renderer, scene, camera, target, passes: [], encodeMs: 0 };
  if (isDropped?.(own)) {
    callDropped.send(own);
    return;
  }
  call = own;
  try {
    callBegun.send(own);
    serve(next, work);
    callEnded.send(own);
  } finally {
    call = outer;
  }
}

export interface OpenCall {
  call: RenderCall;
  /** `isWhole` is false if its work threw. */
  end(isWhole: boolean): void;
}

/** As `runCall`, for work that the renderer does within a loop of its own. */
export function beginCall(next: Purpose, renderer: WebGPURenderer, scene: Scene, camera: Camera): OpenCall {
  const outer = call;
  const own: RenderCall = { ...next, renderer, scene, camera, target: null, passes: [], encodeMs: 0 };
  call = own;
  callBegun.send(own);
  const leave = enter(next);
  const end = (isWhole: boolean): void => {
    leave();
    try {
      if (isWhole) callEnded.send(own);
    } finally {
      call = outer;
    }
  };
  return { call: own, end };
}

/** Post-processing renders a lone quad, which some libraries put in a `Scene` of its own. */
export function drawsWorld({ scene }: RenderCall): boolean {
  const [only, another] = scene.children as Partial<Mesh>[];
  const isQuad =
    !another &&
    only?.frustumCulled === false &&
    only.geometry &&
    (buffersOf(only as Mesh).attributes.position?.count ?? 5) <= 4;
  return scene.isScene === true && !isQuad;
}

const SAME_ASPECT = 0.02;

/** A target of another shape holds no view for the screen, but a light map or what shows through glass. */
export function hasCanvasShape({ renderer: { domElement: canvas }, target }: RenderCall): boolean {
  return !target || Math.abs((target.width * canvas.height) / (target.height * canvas.width) - 1) < SAME_ASPECT;
}

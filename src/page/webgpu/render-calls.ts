import type { Camera, LightShadow, RenderTarget, Scene, WebGPURenderer } from 'three/webgpu';
import type { ProbeNeeds } from '../../model/protocol/probe.ts';
import { realNow } from '../runtime/clock.ts';
import { intercept, Signal } from '../runtime/intercept.ts';
import { lightServedBy } from '../three/custom-maps.ts';
import { type Backend, backendOf, type LiveNode, nodeFrameOf, type ShadowLight } from '../three/internals.ts';
import { drawing } from './api/draws.ts';
import { type Pass, passBegun } from './api/passes.ts';
import { lightOwning, watchShadowTerms } from './shadow-terms.ts';

/** Why the renderer is working: for a light's maps, for the contact march's depth, or for the picture. */
export interface Purpose {
  role: 'shadow' | 'contact' | 'picture';
  /** Unknown for a map that is drawn outside any node's update. */
  light?: ShadowLight;
  /** The settings of the map being drawn: a cascade has its own. */
  shadow?: LightShadow;
}

/** One `renderer.render()`, with the passes that it began itself. */
export interface RenderCall extends Purpose {
  renderer: WebGPURenderer;
  scene: Scene;
  camera: Camera;
  target: RenderTarget | null;
  passes: Pass[];
  /** Real milliseconds from the start of its first pass to its submission. What it spent before that was traversal. */
  encodeMs: number;
}

export const callBegun = new Signal<[RenderCall]>();
/** Sent while the call's target is still set and its uniforms are still on the GPU. */
export const callEnded = new Signal<[RenderCall]>();
/** Real milliseconds of each outermost stretch of shadow or contact work: change detection, culling and encoding. */
export const shadowWorkDone = new Signal<[Purpose, number]>();
/** Real milliseconds that the harness took within a frame. */
export const harnessWorkDone = new Signal<[number]>();

const PICTURE: Purpose = { role: 'picture' };
const passContexts = new WeakMap<Pass, { purpose: Purpose; call: RenderCall | null }>();
const watched = new WeakSet<WebGPURenderer>();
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

function serve<Result>(next: Purpose, work: () => Result): Result {
  const outer = purpose;
  const startMs = realNow();
  purpose = next;
  try {
    return work();
  } finally {
    purpose = outer;
    if (outer.role === 'picture' && next.role !== 'picture') shadowWorkDone.send(next, realNow() - startMs);
  }
}

/** A cache may draw its maps ahead of the frame, outside any node's update; its target gives it away. */
function purposeOfTarget(renderer: WebGPURenderer, scene?: Scene, camera?: Camera): Purpose {
  if (purpose.role !== 'picture') return purpose;
  const target = renderer.getRenderTarget();
  const override = scene?.overrideMaterial as { isShadowPassMaterial?: boolean } | null | undefined;
  if (target?.depthTexture?.compareFunction || override?.isShadowPassMaterial) return { role: 'shadow' };
  const light = target && lightServedBy(target, camera);
  return light ? { role: 'shadow', light } : PICTURE;
}

function purposeOfNode(node: LiveNode): Purpose | null {
  const light = lightOwning(node);
  if (node.isContactDepthNode) return { role: 'contact', light };
  const updatesShadow = node.isShadowBaseNode || (light && purpose.role === 'picture');
  return updatesShadow ? { role: 'shadow', light: light ?? node.light, shadow: node.shadow } : null;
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

function timeEncoding(backend: Backend): void {
  const startsMs: number[] = [];
  intercept(backend, 'beginRender', (original, args) => {
    startsMs.push(realNow());
    original(...args);
  });
  intercept(backend, 'finishRender', (original, args) => {
    original(...args);
    const startMs = startsMs.pop();
    if (call && startMs !== undefined) call.encodeMs += realNow() - startMs;
  });
}

/** three flips a texture and builds its mipmaps in whichever call first uses it. Those passes are no part of that call. */
function setTexturePassesApart(backend: Backend): void {
  for (const method of ['updateTexture', 'generateMipmaps'] as const) {
    intercept(backend, method, (original, args) => {
      const outer = call;
      call = null;
      try {
        serve(PICTURE, () => original(...args));
      } finally {
        call = outer;
      }
    });
  }
}

/** Starts to follow an initialised renderer. It must not have built a material yet. */
export function watchRenderer(renderer: WebGPURenderer, needs: ProbeNeeds): void {
  if (watched.has(renderer)) return;
  watched.add(renderer);
  const backend = backendOf(renderer);
  watchShadowTerms(backend, needs);

  const nodeFrame = nodeFrameOf(renderer);
  const updateBeforeNode = nodeFrame.updateBeforeNode.bind(nodeFrame);
  const updatedIn = new WeakMap<LiveNode, RenderCall | null>();
  nodeFrame.updateBeforeNode = (node) => {
    // three asks once for every object drawn, and these nodes act on the first; reading the clock for each would show.
    const actsOnce = node.isShadowBaseNode || node.isContactDepthNode;
    if (actsOnce && !holding && updatedIn.get(node) === call) return updateBeforeNode(node);
    const next = purposeOfNode(node);
    if (!next) return updateBeforeNode(node);
    if (holding && next.role === 'shadow') return;
    updatedIn.set(node, call);
    serve(next, () => updateBeforeNode(node));
  };

  intercept(renderer, 'clear', (original, args) => serve(purposeOfTarget(renderer), () => original(...args)));
  intercept(renderer, 'render', (original, [object, camera]) => {
    const scene = object as Scene;
    const next = purposeOfTarget(renderer, scene, camera);
    const outer = call;
    const own: RenderCall = {
      ...next,
      renderer,
      scene,
      camera,
      target: renderer.getRenderTarget(),
      passes: [],
      encodeMs: 0,
    };
    if (isDropped?.(own)) return;
    call = own;
    try {
      callBegun.send(own);
      serve(next, () => original(scene, camera));
      callEnded.send(own);
    } finally {
      call = outer;
    }
  });

  timeEncoding(backend);
  setTexturePassesApart(backend);

  if (!needs.replay) return;
  // This runs for every draw of a timed frame, and `intercept` would allocate for each.
  const draw = backend.draw.bind(backend);
  backend.draw = (owner, info) => {
    drawing.owner = owner;
    draw(owner, info);
    drawing.owner = null;
  };
}

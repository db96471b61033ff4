import type { Camera, Scene, WebGPURenderer } from 'three/webgpu';
import type { ProbeNeeds } from '../../model/protocol/probe.ts';
import { realNow } from '../runtime/clock.ts';
import { intercept } from '../runtime/intercept.ts';
import { lightServedBy } from '../three/custom-maps.ts';
import {
  type Backend,
  backendOf,
  type LiveNode,
  nodeFrameOf,
  RENDER_SCENE,
  type SceneRenderer,
} from '../three/internals.ts';
import { drawing } from './passes.ts';
import type { RendererParts } from './probe.ts';
import {
  apartFromCalls,
  areShadowsHeld,
  asShadowWork,
  currentCall,
  currentPurpose,
  PICTURE,
  type Purpose,
  type RenderCall,
  runCall,
  serve,
} from './render-calls.ts';
import { builtShadowNode, lightOwning, lightsShining, watchShadowTerms } from './shadow-terms.ts';

/** A cache may draw its maps ahead of the frame, outside any node's update; its target gives it away. */
function purposeOfTarget(renderer: WebGPURenderer, scene?: Scene, camera?: Camera): Purpose {
  if (currentPurpose().role !== 'picture') return currentPurpose();
  const target = renderer.getRenderTarget();
  const override = scene?.overrideMaterial as { isShadowPassMaterial?: boolean } | null | undefined;
  if (target?.depthTexture?.compareFunction || override?.isShadowPassMaterial) return { role: 'shadow' };
  const light = target && lightServedBy(target, camera);
  return light ? { role: 'shadow', light } : PICTURE;
}

function purposeOfNode(node: LiveNode): Purpose | null {
  const light = lightOwning(node);
  if (node.isContactDepthNode) return { role: 'contact', light };
  const updatesShadow = node.isShadowBaseNode || (light && currentPurpose().role === 'picture');
  return updatesShadow ? { role: 'shadow', light: light ?? node.light, shadow: node.shadow } : null;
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
    const call = currentCall();
    if (call && startMs !== undefined) call.encodeMs += realNow() - startMs;
  });
}

/** three flips a texture and builds its mipmaps in whichever call first uses it. Those passes are no part of that call. */
function setTexturePassesApart(backend: Backend): void {
  for (const method of ['updateTexture', 'generateMipmaps'] as const) {
    intercept(backend, method, (original, args) => apartFromCalls(() => original(...args)));
  }
}

/** Starts to follow an initialised `WebGPURenderer`, on either back end. It must not have built a material yet. */
export function watchNodeRenderer(renderer: WebGPURenderer, needs: ProbeNeeds): void {
  const backend = backendOf(renderer);
  watchShadowTerms(backend, needs);

  const nodeFrame = nodeFrameOf(renderer);
  const updateBeforeNode = nodeFrame.updateBeforeNode.bind(nodeFrame);
  const updatedIn = new WeakMap<LiveNode, RenderCall | null>();
  nodeFrame.updateBeforeNode = (node) => {
    const call = currentCall();
    const holding = areShadowsHeld();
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
  // The output pass is part of its picture's call.
  intercept(renderer as unknown as SceneRenderer, RENDER_SCENE, (original, [scene, camera, isOwnCall = true]) => {
    if (!isOwnCall) return original(scene, camera, false);
    runCall(purposeOfTarget(renderer, scene, camera), renderer, scene, camera, () => original(scene, camera));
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

export const nodeRendererParts = (renderer: WebGPURenderer): RendererParts => ({
  isDepthReversed: renderer.reversedDepthBuffer === true,
  beginFrame(id = nodeFrameOf(renderer).frameId + 1) {
    nodeFrameOf(renderer).frameId = id;
  },
  redrawMap(light, { scene, camera }) {
    const frame = Object.assign(Object.create(nodeFrameOf(renderer)), { renderer, scene, camera });
    asShadowWork(light, () => builtShadowNode(light)?.updateShadow?.(frame));
  },
  isLitBy: ({ owner }, light) => lightsShining(owner).includes(light),
  watchObjects: (around) =>
    intercept(renderer, 'renderObject', (original, args) => around(args[0], args[3], args[4], () => original(...args))),
});

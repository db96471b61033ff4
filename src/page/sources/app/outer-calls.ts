import type { Vector4, WebGPURenderer } from 'three/webgpu';
import { areShadowsHeld, callBegun, callEnded, type RenderCall } from '../../renderer/render-calls.ts';
import { Signal } from '../../runtime/intercept.ts';
import { timeline } from '../../runtime/records.ts';

/** A `render` call that the app made itself, and not one that three made on its behalf. */
export interface OuterCall {
  call: RenderCall;
  /** Puts the renderer back as it was when the call began. */
  restore(): void;
  /** The calls within it, itself included, that drew with the scene's own materials and for no mirror. */
  pictures: RenderCall[];
  /** All outer calls of the same frame, in order. */
  frame: OuterCall[];
}

export const outerCallEnded = new Signal<[OuterCall]>();

/** three's getters copy into a vector of the caller's, and the probes have no three to make one with. */
const cloner = { copy: (vector: Vector4) => vector.clone() } as Vector4;

/** What an app, or three's post-processing, changes on the renderer between calls. Returns what restores it. */
function saveSettings(renderer: WebGPURenderer): () => void {
  const { toneMapping, outputColorSpace, autoClear } = renderer;
  // Before r102 it does not tell its rectangles.
  const [viewport, scissor] = [renderer.getViewport?.(cloner), renderer.getScissor?.(cloner)];
  const [target, scissorTest] = [renderer.getRenderTarget(), renderer.getScissorTest?.()];
  return () => {
    Object.assign(renderer, { toneMapping, outputColorSpace, autoClear });
    if (scissor) {
      renderer.setViewport(viewport);
      renderer.setScissor(scissor);
      renderer.setScissorTest(scissorTest);
    }
    // Last, since `WebGLRenderer` applies the canvas's viewport to whichever target is set.
    renderer.setRenderTarget(target);
  };
}

export function watchOuterCalls(): void {
  let serial = -1;
  let frame: OuterCall[] = [];
  let stack: RenderCall[] = [];
  callBegun.listen((call) => {
    if (areShadowsHeld()) return;
    // A call that throws never ends, so the stack cannot be trusted beyond its frame.
    if (serial !== timeline.serial) [serial, frame, stack] = [timeline.serial, [], []];
    if (stack.length === 0) frame.push({ call, restore: saveSettings(call.renderer), pictures: [], frame });
    const isMirror = stack.some(({ scene, camera }) => scene === call.scene && camera !== call.camera);
    if (call.role === 'picture' && !isMirror && !call.scene.overrideMaterial)
      frame[frame.length - 1].pictures.push(call);
    stack.push(call);
  });
  callEnded.listen((call) => {
    if (!stack.includes(call)) return;
    stack.length = stack.indexOf(call);
    if (stack.length === 0) outerCallEnded.send(frame[frame.length - 1]);
  });
}

/** Makes a call again, and those that followed it in its frame, such as the one that puts its target on the screen. */
export function repeatFrom(first: OuterCall): void {
  const { renderer } = first.call;
  const restoreApp = saveSettings(renderer);
  for (const { call, restore } of first.frame.slice(first.frame.indexOf(first))) {
    if (call.renderer !== renderer) continue;
    restore();
    renderer.render(call.scene, call.camera);
  }
  restoreApp();
}

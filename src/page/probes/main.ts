import type { WebGPURenderer } from 'three/webgpu';
import type { ProbeOptions, StageFacts } from '../../model/probe.ts';
import { openApp, prepareForApp } from '../app/app-stage.ts';
import { findStep } from '../steps/registry.ts';
import { answer } from './calls.ts';
import { installClock, withAnimationFrames } from './clock.ts';
import { Director } from './director.ts';
import { describeStage } from './environment.ts';
import { drawCanvasesOffscreen } from './gpu/canvas.ts';
import { assertAlive, watchDevices } from './gpu/device.ts';
import { watchPasses } from './gpu/passes.ts';
import { watchPipelines } from './gpu/pipelines.ts';
import { watchResources } from './gpu/resources.ts';
import { PageProblem } from './page-problem.ts';
import { drawRandomFrom, installRandom } from './random.ts';
import { emit } from './records.ts';
import type { ProbeHost } from './stage.ts';
import { watchDrawnMaps } from './three/drawn-maps.ts';
import { backendOf, nodeFrameOf, type ShadowLight } from './three/internals.ts';
import { asHarnessWork, asShadowWork, watchRenderer } from './three/render-calls.ts';

/** Node declares this ahead of the bundle, which runs before any script of the page. */
declare const probeOptions: ProbeOptions;

/** Loading takes a varying number of animation frames, and shaders can read the count. */
const FIRST_FRAME_ID = 2 ** 16;

let director: Director;

function adopt(renderer: WebGPURenderer): void {
  if (!backendOf(renderer).isWebGPUBackend) {
    const hint = 'Run `shadowcheck doctor`, and remove `forceWebGL` if the scene sets it.';
    throw new PageProblem('no-webgpu', 'three fell back to its WebGL backend; shadowcheck needs WebGPU.', hint);
  }
  watchRenderer(renderer, probeOptions);
}

async function open(): Promise<StageFacts> {
  const stage = await (host.openStage ? host.openStage() : openApp(host));
  nodeFrameOf(stage.renderer).frameId = FIRST_FRAME_ID;
  director = new Director(stage, probeOptions.plan);
  if (probeOptions.replay) watchDrawnMaps(() => stage.scene);
  return describeStage(director);
}

async function runStep(name: string, args: unknown[]): Promise<unknown> {
  try {
    return await findStep(name)(director, ...args);
  } finally {
    // A lost device makes anything throw, and is the better explanation.
    assertAlive(director.device);
  }
}

const host: ProbeHost = {
  options: probeOptions,
  emit,
  asShadowWork: (light, work) => asShadowWork(light as ShadowLight, work),
  asHarnessWork,
  adopt,
  drawRandomFrom,
  withAnimationFrames,
  call: (name, args) => answer(args, (...values) => (name === 'open' ? open() : runStep(name, values))),
};

Reflect.set(globalThis, '__SHADOWCHECK__', host);
installClock();
installRandom(probeOptions.plan.seed);
if (navigator.gpu) {
  watchDevices();
  watchResources(probeOptions.stacks === true);
  watchPipelines();
  watchPasses(probeOptions.replay === true);
  if (!probeOptions.present) drawCanvasesOffscreen();
}
if (probeOptions.plan.source.kind === 'url') prepareForApp(host);

import type { Scene, WebGPURenderer } from 'three/webgpu';
import type { CheckId } from '../model/config/plan.ts';
import { rendererOf } from '../model/config/renderers.ts';
import { RELOADED } from '../model/protocol/app.ts';
import type { ProbeNeeds, ProbeOptions, StageFacts } from '../model/protocol/probe.ts';
import { answer, mayPostTo, nextBytes, nextSlice } from './calls.ts';
import { findStep } from './checks/registry.ts';
import { watchShadowHistory } from './checks/truth/shadow-history.ts';
import { watchOrigins } from './origins/origins.ts';
import { watchContactShadows } from './renderer/contact-shadows.ts';
import { watchDrawnMaps } from './renderer/drawn-maps.ts';
import { probeOf, probes } from './renderer/probe.ts';
import { asHarnessWork, asShadowWork, callBegun } from './renderer/render-calls.ts';
import { installClock, withAnimationFrames } from './runtime/clock.ts';
import { watchWork } from './runtime/heartbeat.ts';
import { PageProblem } from './runtime/page-problem.ts';
import { drawRandomFrom, installRandom } from './runtime/random.ts';
import { emit } from './runtime/records.ts';
import { skipEnvironmentMaps } from './shortcuts/environment-maps.ts';
import { type AttachTopology, withTopology } from './sources/app/app-topology.ts';
import { LiveApp } from './sources/app/live-app.ts';
import { Loading } from './sources/app/loading.ts';
import { Director } from './stage/director.ts';
import { describeStage, idleChecks } from './stage/environment.ts';
import { type ApplyShadowSettings, applyBeforeFirstRender } from './stage/shadow-settings.ts';
import { SharedStage } from './stage/shared-stage.ts';
import type { ProbeHost } from './stage/stage.ts';
import { backendOf, type ShadowLight } from './three/internals.ts';
import { assertPrivateNames, assertPrivateNamesIn } from './three/private-names.ts';
import { fallbackProbe, watchWebGl, webGlProbe } from './webgl/probe.ts';
import { drawCanvasesOffscreen } from './webgpu/api/canvas.ts';
import { watchWebGpu, webGpuProbe } from './webgpu/probe.ts';

/** Node declares this ahead of the bundle, which runs before any script of the page. A live page has no plan yet. */
declare const probeOptions: ProbeOptions;
declare const shadowSettings: ApplyShadowSettings | undefined;
declare const loadTopologies: (() => { attachTopology: AttachTopology }) | undefined;

/** Loading takes a varying number of animation frames, and shaders can read the count. */
const FIRST_FRAME_ID = 2 ** 16;

let director: Director;
let live: LiveApp | undefined;
let shared: SharedStage | undefined;
let isTiming = false;

function adopt(renderer: WebGPURenderer): void {
  if (probes.has(renderer)) return;
  assertPrivateNames(renderer);
  const isClassic = 'isWebGLRenderer' in renderer;
  const follow = isClassic ? webGlProbe : backendOf(renderer).isWebGPUBackend ? webGpuProbe : fallbackProbe;
  probes.set(renderer, follow(renderer, probeOptions));
}

async function open(): Promise<StageFacts> {
  if (!host.openStage) throw new PageProblem('scene', "The scene's script did not run.");
  const stage = await host.openStage();
  assertPrivateNamesIn(stage.scene, stage.camera);
  if (!live) probeOf(stage.renderer).beginFrame(FIRST_FRAME_ID);
  if (probeOptions.shared) shared = new SharedStage(stage, probeOptions.plan);
  director = shared?.director ?? new Director(stage, probeOptions.plan);
  if (live) live.director = director;
  return describeStage(director);
}

/** Whether this page can serve a further check, which has these needs. */
async function reopen({ present, plainShadows }: ProbeNeeds): Promise<boolean> {
  if (!shared) return false;
  // WebGPU's passes are timed only in a page that has never dropped one.
  const canTime = probeOptions.present || director.probe.kind === 'webgl';
  if ((present && !canTime) || (plainShadows && !probeOptions.plainShadows)) return false;
  await shared.handOver();
  director = shared.director;
  isTiming = present === true;
  return !(plainShadows && shared.hasLostMaps);
}

async function runStep(name: string, args: unknown[]): Promise<unknown> {
  if (!director) throw new PageProblem('unobservable', RELOADED);
  try {
    const result = await findStep(name)(director, ...args);
    director.stage.assertJudgeable?.(name.split('.')[0] as CheckId);
    return result;
  } finally {
    // A lost device makes anything throw, and is the better explanation.
    director.probe.assertAlive();
  }
}

/** A cached map may be drawn only once, before the stage opens. Until then, the scene is the one last drawn. */
function watchMaps(): void {
  let lastScene: Scene;
  callBegun.listen(({ scene }) => {
    if (scene.isScene || !lastScene) lastScene = scene;
  });
  const directing = (): Director | undefined => (live ? live.director : director);
  const sceneOf = (): Scene => directing()?.stage.scene ?? lastScene;
  watchDrawnMaps(sceneOf);
  // The checks that read plain shadows are those that explain them, and time nothing.
  if (probeOptions.plainShadows || live)
    watchShadowHistory(
      sceneOf,
      (call) => !isTiming && !live?.isTiming && (directing()?.isMainCall(call) ?? call.role === 'picture'),
    );
}

const host: ProbeHost = {
  options: probeOptions,
  emit,
  asShadowWork: (light, work) => asShadowWork(light as ShadowLight, work),
  asHarnessWork,
  adopt,
  probeOf,
  drawRandomFrom,
  withAnimationFrames,
  call: (name, args, postedAs) =>
    answer(
      args,
      (...values) =>
        name === 'open' ? open() : name === 'reopen' ? reopen(values[0] as ProbeNeeds) : runStep(name, values),
      () => director && idleChecks(director),
      postedAs,
    ),
  mayPostTo,
  nextSlice,
  nextBytes,
};

Reflect.set(globalThis, '__SHADOWCHECK__', host);
installClock();
watchWork();
if (probeOptions.plan) installRandom(probeOptions.plan.seed);
else host.live = live = new LiveApp(host, drawCanvasesOffscreen);
// The GPU's process looks for its adapters while three is still being parsed.
if (probeOptions.plan && rendererOf(probeOptions.plan) === 'webgpu' && probeOptions.plan.source.kind !== 'url')
  void navigator.gpu?.requestAdapter();
if (navigator.gpu) watchWebGpu(probeOptions);
watchWebGl(probeOptions, live !== undefined);
if (!probeOptions.environments) skipEnvironmentMaps();
if (shadowSettings) applyBeforeFirstRender(shadowSettings);
watchContactShadows();
watchOrigins();
if (probeOptions.replay) watchMaps();
if (probeOptions.plan?.source.kind === 'url') {
  const loading = new Loading(host, probeOptions.plan.source);
  host.app = loading;
  host.openStage = async () => {
    const stage = await loading.openStage();
    return loadTopologies
      ? withTopology(stage, probeOptions.plan.topologyPlan, loadTopologies().attachTopology)
      : stage;
  };
}

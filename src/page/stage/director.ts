import type { Camera, PerspectiveCamera } from 'three/webgpu';
import type { CasePlan, PathPlan, ViewPlan } from '../../model/config/plan.ts';
import type { NamedAim } from '../../model/protocol/calls.ts';
import { type Pass, passBegun } from '../renderer/passes.ts';
import { probeOf, type RendererProbe } from '../renderer/probe.ts';
import {
  areShadowsHeld,
  callBegun,
  callOf,
  dropCalls,
  hasCanvasShape,
  purposeOf,
  type RenderCall,
} from '../renderer/render-calls.ts';
import { subCamerasOf } from '../renderer/split-screen.ts';
import { LONGEST_FRAME_SECONDS, realNow, runAnimationFrame } from '../runtime/clock.ts';
import { awaitGpu, beat } from '../runtime/heartbeat.ts';
import { PageProblem } from '../runtime/page-problem.ts';
import { timeline } from '../runtime/records.ts';
import { takes } from '../shortcuts/switch.ts';
import { type Pose, placeCamera, poseLookingAt, poseOf, savePlace } from '../three/camera-pin.ts';
import { type Lens, lensOf, setLens } from '../three/projection.ts';
import { updateMatrices } from '../three/scene-graph.ts';
import { poseAlong } from './camera-path.ts';
import type { Tick } from './scene-module.ts';
import type { Stage } from './stage.ts';

/** Where the camera is for a frame: at a named view, on the trace's path, or at an exact pose. */
export type Aim = NamedAim | { pose: Pose };

/**
 * Which draws reach the GPU. All are encoded and counted either way; a check that reads no picture, or no map, saves
 * the time of rasterising it.
 */
export type Rasterise = 'all' | 'shadows' | 'nothing';

/** Undrawn frames may queue work for the GPU, and must let Node hear that the page lives. */
const SETTLE_EVERY_MS = 100;

/** Runs a stage's frames the same way for every check. */
export class Director {
  readonly stage: Stage;
  readonly plan: CasePlan;
  readonly views: Record<string, ViewPlan | null>;
  rasterise: Rasterise = 'all';
  /** Whether maps are drawn whatever `rasterise` says, because a later check will read what the scene keeps of them. */
  keepsMaps = false;
  /** The camera whose render is being judged. */
  camera: Camera;
  private ownLens: Lens;
  private lastFrame = 0;
  private settledAtMs = 0;
  /** The cameras that we hold, each with what puts it back. */
  private readonly pinned = new Map<Camera, () => void>();
  private readonly renderedCameras = new WeakSet<Camera>();

  constructor(stage: Stage, plan: CasePlan) {
    this.stage = stage;
    this.plan = plan;
    this.camera = stage.camera;
    this.ownLens = lensOf(stage.camera);
    const further = Object.keys(stage.cameras).filter((name) => stage.cameras[name] !== stage.camera);
    const own = { default: null, ...Object.fromEntries(further.map((name) => [name, { camera: name }])) };
    this.views = Object.keys(plan.views).length > 0 ? plan.views : own;
    callBegun.listen((call) => {
      if (call.scene !== stage.scene || call.role !== 'picture') return;
      for (const camera of [call.camera, ...subCamerasOf(call.camera)]) this.renderedCameras.add(camera);
    });
    passBegun.listen((pass) => {
      pass.skipped ||= this.skips(pass);
    });
  }

  get probe(): RendererProbe {
    return probeOf(this.stage.renderer);
  }

  tick(frame: number): Tick {
    return { time: frame / this.plan.target.refreshHz, frame };
  }

  /** Whether this call draws the scene, with its own materials, for the camera being judged. */
  isMainCall(call: RenderCall): boolean {
    const { role, scene, camera } = call;
    if (!this.stage.keepsHistory && !hasCanvasShape(call)) return false;
    const isOurs = camera === this.camera || subCamerasOf(camera).includes(this.camera);
    return role === 'picture' && scene === this.stage.scene && isOurs && !scene.overrideMaterial;
  }

  /** Poses the camera, updates and renders: at once, unless the stage is an app whose loop awaits something. */
  async draw(frame: number, aim: Aim, tick = this.tick(frame)): Promise<void> {
    this.aim(aim, tick);
    try {
      await this.stage.draw(tick, () => runAnimationFrame(tick.time * 1000), this.camera);
    } finally {
      timeline.serial++;
    }
  }

  /** Runs the scene's own code for a frame, with nothing rendered. */
  async skip(tick: Tick, aim: Aim): Promise<void> {
    this.aim(aim, tick);
    dropCalls(() => true);
    try {
      await this.stage.update(tick, () => runAnimationFrame(tick.time * 1000));
    } finally {
      dropCalls(null);
      timeline.serial++;
    }
    if (realNow() - this.settledAtMs > SETTLE_EVERY_MS) await this.settle();
  }

  /**
   * Runs the time before `frame` in frames that are not rendered and that a slow phone could have. Returns the frame to
   * draw next: that one, or an earlier one if the real time `untilMs` has come.
   */
  async playTo(frame: number, aim: Aim, untilMs = Number.POSITIVE_INFINITY): Promise<number> {
    const stride = Math.max(1, Math.round(LONGEST_FRAME_SECONDS * this.plan.target.refreshHz));
    while (this.lastFrame + stride < frame && realNow() < untilMs) {
      await this.skip(this.tick(this.lastFrame + stride), aim);
      // A render would have done this, and the next frame's physics and picking count on it.
      const { scene, camera, ownsLoop } = this.stage;
      if (ownsLoop) [scene, camera].forEach(updateMatrices);
    }
    return Math.min(frame, this.lastFrame + stride);
  }

  /** Call it after the stage has been built anew, with another camera. */
  restart(): void {
    this.camera = this.stage.camera;
    this.ownLens = lensOf(this.camera);
    this.pinned.clear();
  }

  /** Waits for the GPU, which also lets the page's promises and error events run. */
  async settle(): Promise<void> {
    await awaitGpu(this.probe.finish()).catch(() => {});
    this.settledAtMs = realNow();
    beat('frame');
    this.probe.assertAlive();
  }

  async frame(frame: number, aim: Aim): Promise<void> {
    await this.draw(frame, aim);
    await this.settle();
  }

  /** Repeats frame 0 until shaders are built and maps are drawn. */
  async warmUp(aim: Aim): Promise<void> {
    for (let repeat = 0; repeat < this.plan.warmupFrames; repeat++) await this.frame(0, aim);
  }

  private aim(aim: Aim, tick: Tick): void {
    this.lastFrame = tick.frame;
    if (aim === 'path') this.followPath(tick, this.plan.path);
    else if ('pose' in aim) this.pin(aim.pose);
    else this.showView(aim.view, tick);
  }

  private skips(pass: Pass): boolean {
    const rasterise = takes('unread-passes') ? this.rasterise : 'all';
    const skipsAll = rasterise === 'nothing' && !this.stage.outlivesCheck;
    const { role } = purposeOf(pass);
    if (role !== 'picture') return skipsAll && !(role === 'shadow' && this.keepsMaps);
    if (rasterise === 'all' && !areShadowsHeld()) return false;
    const call = callOf(pass);
    return this.probe.isOnScreen(pass) || (call !== null && (skipsAll || this.isMainCall(call)));
  }

  private pin(pose: Pose): void {
    if (!this.pinned.has(this.camera)) this.pinned.set(this.camera, savePlace(this.camera));
    placeCamera(this.camera, pose, true);
  }

  /** Gives the camera back to the scene as we took it. */
  release(): void {
    const { camera, scene } = this.stage;
    this.camera = camera;
    for (const putBack of this.pinned.values()) putBack();
    if (this.pinned.size > 0) setLens(camera, scene, this.ownLens);
    this.pinned.clear();
  }

  private followPath(tick: Tick, path: PathPlan | undefined): void {
    if (path) {
      this.camera = this.stage.camera;
      const { position, target } = poseAlong(path, tick.frame / Math.max(1, this.plan.frames - 1));
      this.pin(poseLookingAt(this.camera, position, target));
    } else {
      this.release();
      this.stage.moveCamera(tick);
    }
  }

  private showView(name: string, tick: Tick): void {
    const view = this.views[name];
    const { camera, cameras, scene } = this.stage;
    if (!view) {
      this.followPath(tick, undefined);
    } else if ('position' in view) {
      this.camera = camera;
      this.pin(poseLookingAt(camera, view.position, view.target));
      setLens(camera, scene, view.fov ? { ...this.ownLens, fov: view.fov } : this.ownLens);
    } else if (Object.hasOwn(cameras, view.camera)) {
      this.lookThrough(cameras[view.camera]);
    } else {
      const known = Object.keys(cameras).join(', ') || 'none';
      throw new PageProblem('scene', `View "${name}" asks for the camera "${view.camera}". The scene has: ${known}.`);
    }
  }

  /** A camera that the scene never renders lends its pose to the main one, which the lights and passes follow. */
  private lookThrough(named: Camera): void {
    const { camera, scene } = this.stage;
    const areAlike = [named, camera].every((each) => (each as PerspectiveCamera).isPerspectiveCamera);
    if (areAlike && !this.renderedCameras.has(named)) {
      this.camera = camera;
      this.pin(poseOf(named));
      setLens(camera, scene, lensOf(named));
    } else if (this.camera !== named) {
      this.release();
      this.camera = named;
    }
  }
}

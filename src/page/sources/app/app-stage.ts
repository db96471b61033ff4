import type { Camera, Scene, WebGPURenderer } from 'three/webgpu';
import type { CasePlan, CheckId } from '../../../model/config/plan.ts';
import { RESIZE_BINDING } from '../../../model/protocol/app.ts';
import { probeOf } from '../../renderer/probe.ts';
import { asHarnessWork } from '../../renderer/render-calls.ts';
import { furtherSubCameras, subCamerasOf } from '../../renderer/split-screen.ts';
import { clockMs, LONGEST_FRAME_SECONDS, realAnimationFrame, realPause } from '../../runtime/clock.ts';
import { PageProblem } from '../../runtime/page-problem.ts';
import { timeline } from '../../runtime/records.ts';
import { poseAlong } from '../../stage/camera-path.ts';
import type { Orbit } from '../../stage/orbit.ts';
import type { SetupLog, Tick } from '../../stage/scene-module.ts';
import type { Stage } from '../../stage/stage.ts';
import { type Pose, poseOf } from '../../three/camera-pin.ts';
import type { AppFrames } from './app-frames.ts';
import { type Controls, ControlsProxy } from './controls.ts';
import { holdKeys, watchesHeldKeys } from './keyboard.ts';
import { isInWindow, screensToScroll, scrollTo } from './scrolling.ts';
import type { Sighting } from './sightings.ts';

/** Page time for a debounced resize handler to run. */
const RESIZE_SECONDS = 0.5;

/** A fake clock that runs keeps up with ours, but for its rounding. */
const PAUSED_LAG_MS = 100;
const clockLagMs = (): number => (performance.constructor === Performance ? 0 : clockMs() - performance.now());

const isPinned = ({ position }: Camera): boolean => Object.getOwnPropertyDescriptor(position, 'x')?.get !== undefined;

/** Only the cameras that the config's views name: any other, such as a minimap's, would become a view by itself. */
function namedCameras({ views }: CasePlan, scene: Scene, drawn: Sighting[]): Record<string, Camera> {
  const names = Object.values(views).flatMap((view) => ('camera' in view ? view.camera : []));
  const cameras: Camera[] = [];
  scene.traverse((object) => 'isCamera' in object && cameras.push(object as Camera));
  cameras.push(...drawn.map(({ camera }) => camera));
  return Object.fromEntries(cameras.filter(({ name }) => names.includes(name)).map((camera) => [camera.name, camera]));
}

/** An app that has loaded, under its own render loop and our clock. */
export class AppStage implements Stage {
  readonly renderer: WebGPURenderer;
  scene: Scene;
  camera: Camera;
  readonly ownsLoop = true;
  keyboard?: Stage['keyboard'];
  readonly scrolling = {
    screens: screensToScroll,
    to: (screens: number) => scrollTo(screens).then(() => isInWindow(this.renderer.domElement)),
  };
  readonly cameras: Record<string, Camera>;
  keepsHistory: boolean;
  orbit?: Orbit;
  readonly log: SetupLog = { notes: [], numbers: {} };
  private readonly frames: AppFrames;
  private readonly plan: CasePlan;
  private controls: ControlsProxy;
  private readonly firstLagMs = clockLagMs();
  private lastTime = 0;
  /** Where we held the camera in the last frame, if we did. */
  private heldAt?: Pose;

  constructor(view: Sighting, frames: AppFrames, plan: CasePlan, controls: Controls[], drawn: Sighting[]) {
    ({ renderer: this.renderer, scene: this.scene } = view);
    this.camera = subCamerasOf(view.camera)[0] ?? view.camera;
    this.cameras = { ...furtherSubCameras(view.camera), ...namedCameras(plan, view.scene, drawn) };
    this.keepsHistory = view.isPostProcessed;
    this.keyboard = { isWatched: watchesHeldKeys, hold: (codes) => holdKeys(view.renderer.domElement, codes) };
    this.frames = frames;
    this.plan = plan;
    this.controls = new ControlsProxy(controls, this.camera);
  }

  get ignoresCamera(): boolean {
    return this.frames.hasBypassedApp;
  }

  /** An app's own path is in its loop. */
  moveCamera(): void {}

  async draw(tick: Tick): Promise<void> {
    const elapsedMs = this.elapsedMsAt(tick);
    let hasMoved = false;
    asHarnessWork(() => {
      hasMoved = this.followPin(tick);
    });
    await this.frames.draw(elapsedMs, hasMoved ? () => this.reportMove() : undefined);
    if (!this.heldAt) this.controls.remember();
  }

  update(tick: Tick): Promise<void> {
    return this.frames.run(this.elapsedMsAt(tick));
  }

  followApp(): boolean {
    const { successor } = this.frames;
    if (!successor) return false;
    this.frames.follow(successor);
    this.scene = successor.scene;
    this.camera = subCamerasOf(successor.camera)[0] ?? successor.camera;
    this.keepsHistory = successor.target !== null;
    this.controls = new ControlsProxy([], this.camera);
    return true;
  }

  async resize(width: number, height: number): Promise<void> {
    await Reflect.get(globalThis, RESIZE_BINDING)(width, height);
    // The event comes with the browser's next frame, and resize observers by the one after.
    for (let frame = 0; frame < 2; frame++) await new Promise(realAnimationFrame);
    for (let seconds = 0; seconds < RESIZE_SECONDS; seconds += LONGEST_FRAME_SECONDS) {
      await this.frames.run(LONGEST_FRAME_SECONDS * 1000);
      timeline.serial++;
    }
    await realPause(0);
  }

  assertJudgeable(check: CheckId): void {
    if (check !== 'shimmer') return;
    if (clockLagMs() - this.firstLagMs > PAUSED_LAG_MS)
      throw new PageProblem(
        'unobservable',
        'The page has a fake clock that is paused, so code of its own that moves lights with the camera does not run.',
        'Call `page.clock.resume()` before the matcher.',
      );
  }

  /** Where a check goes back to an earlier frame, the app's clock stands still: no app expects it to run backwards. */
  private elapsedMsAt({ time }: Tick): number {
    const elapsedMs = Math.max(0, time - this.lastTime) * 1000;
    this.lastTime = time;
    return elapsedMs;
  }

  /** Brings the controls' targets along with a camera that we hold. True if we have moved it, or just let it go. */
  private followPin(tick: Tick): boolean {
    const was = this.heldAt;
    const pose = isPinned(this.camera) ? poseOf(this.camera) : undefined;
    this.heldAt = pose;
    if (pose) this.controls.aim(this.plannedDistance(pose, tick));
    else if (was) this.controls.restore();
    if (!pose || !was) return pose !== was;
    return !pose.position.equals(was.position) || !pose.quaternion.equals(was.quaternion);
  }

  /** How far ahead the config puts the target, if this is one of its poses. */
  private plannedDistance({ position }: Pose, { frame }: Tick): number | undefined {
    const { views, path, frames } = this.plan;
    const distanceTo = (point: number[]): number => position.distanceTo(position.clone().fromArray(point));
    const poses = [...Object.values(views), ...(path ? [poseAlong(path, frame / Math.max(1, frames - 1))] : [])];
    const planned = poses.find((pose) => 'position' in pose && distanceTo(pose.position) < 1e-9);
    return planned && 'target' in planned ? distanceTo(planned.target) : undefined;
  }

  private reportMove(): void {
    // A listener may draw at once, and three updates a shadow only once under each frame id.
    probeOf(this.renderer).beginFrame();
    this.controls.reportChange();
  }
}

import type { AppPlan } from '../../../model/config/plan.ts';
import type { AppLoading, AppStatus } from '../../../model/protocol/app.ts';
import { contactShadowsOf } from '../../renderer/contact-shadows.ts';
import { passBegun } from '../../renderer/passes.ts';
import { probeOf } from '../../renderer/probe.ts';
import { callOf, dropCalls, hasCanvasShape, purposeOf } from '../../renderer/render-calls.ts';
import {
  clockMs,
  LONGEST_FRAME_SECONDS,
  realAnimationFrame,
  realNow,
  runAnimationFrame,
  useRealDate,
  wantsAnimationFrame,
} from '../../runtime/clock.ts';
import { awaitGpu } from '../../runtime/heartbeat.ts';
import { installRandom } from '../../runtime/random.ts';
import { timeline } from '../../runtime/records.ts';
import { takes } from '../../shortcuts/switch.ts';
import type { ProbeHost, Stage } from '../../stage/stage.ts';
import { castersOf } from '../../three/scene-graph.ts';
import { AppWatch, CALM_FRAMES, contentsOf, isProblem } from './app-watch.ts';
import { watchKeyListeners } from './keyboard.ts';
import { unfitness } from './obstacles.ts';
import { advanceAnimations, finishFades, hasAnimationWithin, installOtherClocks } from './other-clocks.ts';
import { outerCallEnded } from './outer-calls.ts';
import { Progress } from './progress.ts';
import { screensToScroll, scrollTo, turnWheel } from './scrolling.ts';
import type { Sighting } from './sightings.ts';
import { startControls } from './start-screen.ts';
import { hasTimerWithin, hastenTimers, passTimeSlowly } from './timers.ts';

/** The frames that an app gets to come to rest. One that keeps changing is then taken as it is. */
const SETTLING_FRAMES = 20;
/** How far timers run ahead in each of them. */
const TIMER_STEP_MS = 500;
/** A page that still has nothing to show after this many frames is waiting for its clock, which then takes long steps. */
const BRISK_FRAMES = 8;
const LONG_STEP_MS = 200;
/** A timer that is further off, such as a dev server's ping, is no part of loading. */
const LONGEST_SPLASH_MS = 20_000;
/** A scene with fewer casters may be an intro, which stands in for what a worker is making. */
const LEAST_LEVEL_CASTERS = 10;
/** Real time for which that is waited for, in all. */
const LONGEST_INTRO_MS = 20_000;
/** A view in which nothing is drawn is played on for so long, as things may be about to fly or drop into it. */
const LONGEST_EMPTY_SECONDS = 10;
/** A page that loads a slice in each frame gets its frames without a pause for this long. */
const BURST_MS = 100;

/** Takes an app from its first script to the point at which it can be checked, a frame at a time. */
export class Loading implements AppLoading {
  private readonly watch: AppWatch;
  private readonly host: ProbeHost;
  private readonly plan: AppPlan;
  private readonly stopWatching: () => void;
  private since = { frames: 0, calmFrames: 0 };
  private contents = '';
  /** The last that was chosen. */
  private view?: Sighting;
  private hasShadows = false;
  private draws = 0;
  private readonly progress: Progress;
  private introLeftMs = LONGEST_INTRO_MS;
  readonly useRealDate = useRealDate;
  readonly scrollTo = scrollTo;
  readonly turnWheel = turnWheel;

  constructor(host: ProbeHost, plan: AppPlan) {
    this.host = host;
    this.plan = plan;
    this.watch = new AppWatch(host);
    this.progress = new Progress(this.watch.sightings);
    installOtherClocks();
    watchKeyListeners();
    outerCallEnded.listen(() => this.draws++);
    this.stopWatching = passBegun.listen((pass) => {
      const { role } = purposeOf(pass);
      this.hasShadows ||= role === 'shadow';
      if (!takes('unread-passes')) return;
      pass.skipped ||= role === 'shadow' && host.options.blind === true;
      const call = role === 'picture' && callOf(pass);
      // Nobody sees these frames. What else goes into a render target may be kept, so that is drawn.
      const isView = call && call.scene === this.view?.scene && call.camera === this.view.camera;
      if (call) pass.skipped ||= !call.target || (isView === true && hasCanvasShape(call));
    });
  }

  finishWork(): Promise<boolean> {
    finishFades();
    return this.watch.work.finish();
  }

  waysIn(): ReturnType<AppLoading['waysIn']> {
    return { controls: startControls(), screens: screensToScroll() };
  }

  disturb(): void {
    this.since = { frames: 0, calmFrames: 0 };
  }

  async step(): Promise<AppStatus> {
    // A page that waits for something real gets no time, or its age at the check would depend on the machine.
    const waitsForClock =
      wantsAnimationFrame() || hasTimerWithin(LONGEST_SPLASH_MS) || hasAnimationWithin(LONGEST_SPLASH_MS);
    const hasProgressed = await this.runFrames(Boolean(this.view) || waitsForClock);
    // Resize observers, from which frameworks size the canvas, run with the browser's own frames.
    await new Promise(realAnimationFrame);
    await this.watch.work.finish();

    const choice = this.watch.choose(this.plan);
    const obstacle = isProblem(choice) ? choice : null;
    if (!isProblem(choice)) {
      if (!this.view) this.disturb();
      this.view = choice;
      await awaitGpu(probeOf(choice.renderer).finish());
    }
    await this.outlastIntro();
    const { since } = this;
    const { census } = this.watch;
    const contents = contentsOf(choice);
    since.calmFrames = contents === this.contents ? since.calmFrames + 1 : 0;
    this.contents = contents;

    const framesLeft = SETTLING_FRAMES - since.frames;
    this.hasShadows ||= this.view !== undefined && contactShadowsOf(this.view.scene).length > 0;
    const expectsMore = hasTimerWithin(framesLeft * TIMER_STEP_MS) || !(obstacle || this.hasShadows);
    return {
      isCalm: framesLeft <= 0 || (since.calmFrames >= CALM_FRAMES && (!expectsMore || Boolean(this.plan.ready))),
      obstacle,
      hasProgressed,
      isHopeless: obstacle !== null && obstacle.message === unfitness(census)?.message,
      failedLoads: [...census.failedLoads],
    };
  }

  async wait(seconds: number): Promise<void> {
    const frames = Math.ceil(seconds / LONGEST_FRAME_SECONDS);
    for (let frame = 1; frame <= frames; frame++) {
      await passTimeSlowly(clockMs() + (1000 * seconds) / frames, () => this.watch.work.finish());
      const { view } = this;
      dropCalls(({ scene, camera }) => frame < frames && scene === view?.scene && camera === view.camera);
      await this.animate().finally(() => dropCalls(null));
      view?.scene.updateMatrixWorld();
    }
  }

  async openStage(): Promise<Stage> {
    const { host, watch } = this;
    await this.outlastEmptyView();
    // However many numbers loading has used, the frames that are checked get the same ones.
    installRandom(host.options.plan.seed + 1);
    const stage = await watch.openStage(this.plan);
    const [unused] = this.plan.steps?.length ? [] : startControls();
    if (unused)
      stage.log.notes.push(
        `The page still shows "${unused.label}". If the scene is behind that, add --click SELECTOR.`,
      );
    watch.controls.stop();
    watch.sightings.stop();
    this.stopWatching();
    return stage;
  }

  /** Runs one frame if it `isDue`, and more while a page with nothing to check gets on with its work. True if it does. */
  private async runFrames(isDue: boolean): Promise<boolean> {
    const untilMs = realNow() + BURST_MS;
    for (let hasProgressed = false; ; hasProgressed = true) {
      const [startMs, draws] = [realNow(), this.draws];
      if (isDue) await this.runFrame();
      if (this.view || !this.progress.isMade(startMs, this.draws > draws)) return hasProgressed;
      if (!isDue || this.since.frames < SETTLING_FRAMES || this.draws > draws || realNow() > untilMs) return true;
    }
  }

  private async outlastEmptyView(): Promise<void> {
    const isEmpty = (): boolean =>
      this.view?.drawnBy.pictures.every(({ passes }) => passes.every(({ draws }) => draws === 0)) ?? false;
    if (!isEmpty()) return;
    for (let second = 0; second < LONGEST_EMPTY_SECONDS && isEmpty(); second++) await this.wait(1);
    // The first thing may have reached only the edge.
    await this.wait(1);
  }

  private async outlastIntro(): Promise<void> {
    if (!this.view || this.plan.ready || castersOf(this.view.scene).length >= LEAST_LEVEL_CASTERS) return;
    const waitedMs = await this.watch.work.finishWorkers(this.introLeftMs);
    this.introLeftMs -= waitedMs;
    if (waitedMs > 0) this.disturb();
  }

  /** Timers run ahead of the clock: long frames would upset the physics and smoothing of a scene that is on show. */
  private async runFrame(): Promise<void> {
    const finishWork = (): Promise<boolean> => this.watch.work.finish();
    const refreshMs = 1000 / this.host.options.plan.target.refreshHz;
    const { draws } = this;
    const isBrisk = this.since.frames++ < BRISK_FRAMES || this.view;
    await passTimeSlowly(clockMs() + (isBrisk ? refreshMs : LONG_STEP_MS), finishWork);
    for (let ms = 0; ms < TIMER_STEP_MS && this.draws === draws; ms += refreshMs) {
      hastenTimers(refreshMs);
      await passTimeSlowly(clockMs(), finishWork);
    }
    await this.animate();
  }

  private async animate(): Promise<void> {
    advanceAnimations();
    try {
      runAnimationFrame(clockMs());
    } catch (error) {
      // Many a loop throws until its model has arrived.
      reportError(error);
    }
    await this.watch.work.finish();
    timeline.serial++;
  }
}

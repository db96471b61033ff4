import type { AppPlan } from '../../../model/config/plan.ts';
import type { Problem } from '../../../model/evidence/case.ts';
import type { AppLoading, AppStatus } from '../../../model/protocol/app.ts';
import { passBegun } from '../../renderer/passes.ts';
import { probeOf } from '../../renderer/probe.ts';
import { callOf, purposeOf } from '../../renderer/render-calls.ts';
import { clockMs, realAnimationFrame, runAnimationFrame, wantsAnimationFrame } from '../../runtime/clock.ts';
import { PageProblem } from '../../runtime/page-problem.ts';
import { installRandom } from '../../runtime/random.ts';
import { timeline } from '../../runtime/records.ts';
import type { ProbeHost, Stage } from '../../stage/stage.ts';
import { castersOf } from '../../three/scene-graph.ts';
import { AppFrames } from './app-frames.ts';
import { AppStage } from './app-stage.ts';
import { Census } from './census.ts';
import { ControlsFinder } from './controls.ts';
import { chooseView, unfitness } from './obstacles.ts';
import { outerCallEnded, watchOuterCalls } from './outer-calls.ts';
import { PendingWork } from './pending-work.ts';
import { type Sighting, Sightings } from './sightings.ts';
import { hasTimerWithin, hastenTimers, installTimers, passTimeSlowly } from './timers.ts';
import { uncaughtSinceDraw, watchUncaught } from './uncaught.ts';

/** Frames that must draw the same things before an app counts as loaded. */
const CALM_FRAMES = 2;
/** The frames that an app gets to come to rest. One that keeps changing is then taken as it is. */
const SETTLING_FRAMES = 20;
/** How far timers run ahead in each of them. */
const TIMER_STEP_MS = 500;
/** A page that still has nothing to show after this many frames is waiting for its clock, which then takes long steps. */
const BRISK_FRAMES = 8;
const LONG_STEP_MS = 200;
/** A timer that is further off, such as a dev server's ping, is no part of loading. */
const LONGEST_SPLASH_MS = 20_000;

const STOPPED: Problem = { kind: 'scene', message: 'The app stopped at an error.' };

const isProblem = (choice: Sighting | Problem): choice is Problem => 'kind' in choice;

/** Takes an app from its first script to the point at which it can be checked, a frame at a time. */
export class Loading implements AppLoading {
  private readonly work = new PendingWork();
  private readonly sightings = new Sightings();
  private readonly controls = new ControlsFinder();
  private readonly census: Census;
  private readonly host: ProbeHost;
  private readonly plan: AppPlan;
  private readonly stopWatching: () => void;
  private since = { frames: 0, calmFrames: 0 };
  private contents = '';
  /** The last that was chosen. */
  private view?: Sighting;
  private hasShadows = false;
  private draws = 0;

  constructor(host: ProbeHost, plan: AppPlan) {
    this.host = host;
    this.plan = plan;
    this.census = new Census(host, this.work);
    installTimers();
    watchOuterCalls();
    watchUncaught();
    outerCallEnded.listen(() => this.draws++);
    this.stopWatching = passBegun.listen((pass) => {
      const { role } = purposeOf(pass);
      this.hasShadows ||= role === 'shadow';
      const call = role === 'picture' && callOf(pass);
      // Nobody sees these frames. What else goes into a render target may be kept, so that is drawn.
      if (call) pass.skipped = !call.target || (call.scene === this.view?.scene && call.camera === this.view.camera);
    });
  }

  finishWork(): Promise<boolean> {
    // The style engine has a real clock of its own, and a loading screen often waits for its fade to end.
    for (const animation of document.getAnimations()) {
      const ends = Number.isFinite(animation.effect?.getComputedTiming().endTime);
      if (ends && animation.playState === 'running' && animation.playbackRate !== 0) animation.finish();
    }
    return this.work.finish();
  }

  disturb(): void {
    this.since = { frames: 0, calmFrames: 0 };
  }

  async step(): Promise<AppStatus> {
    // A page that waits for something real gets no time, or its age at the check would depend on the machine.
    if (this.view || wantsAnimationFrame() || hasTimerWithin(LONGEST_SPLASH_MS)) await this.runFrame();
    // Resize observers, from which frameworks size the canvas, run with the browser's own frames.
    await new Promise(realAnimationFrame);
    await this.work.finish();

    const choice = this.choose();
    const obstacle = isProblem(choice) ? choice : null;
    if (!isProblem(choice)) {
      if (!this.view) this.disturb();
      this.view = choice;
      await probeOf(choice.renderer).finish();
    }
    const { census, since } = this;
    const contents = isProblem(choice) ? choice.message : `${choice.camera.id} ${castersOf(choice.scene).length}`;
    since.calmFrames = contents === this.contents ? since.calmFrames + 1 : 0;
    this.contents = contents;

    const framesLeft = SETTLING_FRAMES - since.frames;
    const expectsMore = hasTimerWithin(framesLeft * TIMER_STEP_MS) || !(obstacle || this.hasShadows);
    return {
      isCalm: framesLeft <= 0 || (since.calmFrames >= CALM_FRAMES && (!expectsMore || Boolean(this.plan.ready))),
      obstacle,
      isHopeless: obstacle !== null && obstacle.message === unfitness(census)?.message,
      failedLoads: [...census.failedLoads],
    };
  }

  async openStage(): Promise<Stage> {
    const { host, sightings } = this;
    const view = this.choose();
    if (isProblem(view)) throw new PageProblem(view.kind, view.message, view.hint);
    // However many numbers loading has used, the frames that are checked get the same ones.
    installRandom(host.options.plan.seed + 1);
    const frames = new AppFrames(view, host.options.plan.target.refreshHz, this.work);
    await frames.learnPace();
    const stage = new AppStage(view, frames, host.options.plan, this.controls.stop(view), sightings.all);
    stage.log.notes.push(...this.notesOn(view));
    sightings.stop();
    this.stopWatching();
    return stage;
  }

  /** Timers run ahead of the clock: long frames would upset the physics and smoothing of a scene that is on show. */
  private async runFrame(): Promise<void> {
    const finishWork = (): Promise<boolean> => this.work.finish();
    const refreshMs = 1000 / this.host.options.plan.target.refreshHz;
    const { draws } = this;
    const isBrisk = this.since.frames++ < BRISK_FRAMES || this.view;
    await passTimeSlowly(clockMs() + (isBrisk ? refreshMs : LONG_STEP_MS), finishWork);
    for (let ms = 0; ms < TIMER_STEP_MS && this.draws === draws; ms += refreshMs) {
      hastenTimers(refreshMs);
      await passTimeSlowly(clockMs(), finishWork);
    }
    try {
      runAnimationFrame(clockMs());
    } catch (error) {
      // Many a loop throws until its model has arrived.
      reportError(error);
    }
    await finishWork();
    timeline.serial++;
  }

  private choose(): Sighting | Problem {
    const { census, plan } = this;
    const choice = chooseView(this.sightings, census, plan);
    const unfit = unfitness(census);
    if (unfit?.kind === 'scene' || (unfit && this.sightings.all.length === 0)) return unfit;
    if (uncaughtSinceDraw() && !isProblem(choice)) return STOPPED;
    if (plan.ready || census.loading.length === 0) return choice;
    const hint = 'Raise `timeoutSeconds`, or say with `ready` when the app can be checked without it.';
    return { kind: 'timeout', message: `The app is still loading ${census.loading[0].slice(0, 200)}.`, hint };
  }

  private notesOn(view: Sighting): string[] {
    const { sightings, plan } = this;
    const describe = (each: Sighting): string =>
      `scene "${sightings.label(each, 'scene')}" through camera "${sightings.label(each, 'camera')}"`;
    const others = sightings.current.filter((each) => each !== view);
    if (others.length === 0 || plan.scene || plan.camera) return [];
    return [
      `Checked ${describe(view)}. The app also draws ${others.map(describe).join(', ')}; choose with \`scene\` and \`camera\`.`,
    ];
  }
}

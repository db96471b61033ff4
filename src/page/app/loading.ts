import type { AppLoading, AppStatus } from '../../model/app.ts';
import type { Problem } from '../../model/evidence/case.ts';
import type { AppPlan } from '../../model/plan.ts';
import { clockMs, runAnimationFrame } from '../probes/clock.ts';
import { passBegun } from '../probes/gpu/passes.ts';
import { PageProblem } from '../probes/page-problem.ts';
import { installRandom } from '../probes/random.ts';
import { timeline } from '../probes/records.ts';
import type { ProbeHost, Stage } from '../probes/stage.ts';
import { backendOf } from '../probes/three/internals.ts';
import { callOf, purposeOf } from '../probes/three/render-calls.ts';
import { castersOf } from '../probes/three/scene-graph.ts';
import { AppStage } from './app-stage.ts';
import { Census } from './census.ts';
import { ControlsFinder } from './controls.ts';
import { chooseView, unfitness } from './obstacles.ts';
import { watchOuterCalls } from './outer-calls.ts';
import { PendingWork } from './pending-work.ts';
import { type Sighting, Sightings } from './sightings.ts';
import { hasTimeoutBefore, installTimers, passTimeSlowly } from './timers.ts';

/** Frames that must draw the same things before an app counts as loaded. */
const CALM_FRAMES = 2;
/** The page time that an app gets to come to rest. One that keeps changing is then taken as it is. */
const SETTLING_MS = 5000;
/** After this many frames at the refresh rate, an app is waiting for its clock, which then moves in long steps. */
const BRISK_FRAMES = 8;
const LONG_STEP_MS = 200;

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
  private since = { timeMs: 0, frames: 0, calmFrames: 0 };
  private contents = '';
  private hasShadows = false;

  constructor(host: ProbeHost, plan: AppPlan) {
    this.host = host;
    this.plan = plan;
    this.census = new Census(host, this.work);
    installTimers();
    watchOuterCalls();
    this.stopWatching = passBegun.listen((pass) => {
      const { role } = purposeOf(pass);
      this.hasShadows ||= role === 'shadow';
      // Nobody sees these frames. What goes into a render target may be kept, so that is drawn.
      pass.skipped = role === 'picture' && callOf(pass)?.target === null;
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
    this.since = { timeMs: clockMs(), frames: 0, calmFrames: 0 };
  }

  async step(): Promise<AppStatus> {
    const { since, census } = this;
    const stepMs = since.frames++ < BRISK_FRAMES ? 1000 / this.host.options.plan.target.refreshHz : LONG_STEP_MS;
    await passTimeSlowly(clockMs() + stepMs, () => this.work.finish());
    try {
      runAnimationFrame(clockMs());
    } catch (error) {
      // Many a loop throws until its model has arrived.
      reportError(error);
    }
    await this.work.finish();
    timeline.serial++;

    const choice = this.choose();
    if (!isProblem(choice)) await backendOf(choice.renderer).device.queue.onSubmittedWorkDone();
    const contents = isProblem(choice) ? choice.message : `${choice.camera.id} ${castersOf(choice.scene).length}`;
    since.calmFrames = contents === this.contents ? since.calmFrames + 1 : 0;
    this.contents = contents;
    const settledMs = since.timeMs + SETTLING_MS;
    const isSettled = clockMs() >= settledMs;
    const expectsMore = !this.plan.ready && (hasTimeoutBefore(settledMs) || !(isProblem(choice) || this.hasShadows));
    return {
      isCalm: isSettled || (since.calmFrames >= CALM_FRAMES && !expectsMore),
      obstacle: isProblem(choice) ? choice : null,
      isHopeless: isSettled && isProblem(choice) && choice.message === unfitness(census)?.message,
      failedLoads: [...census.failedLoads],
    };
  }

  async openStage(): Promise<Stage> {
    const { host, sightings } = this;
    const view = this.choose();
    if (isProblem(view)) throw new PageProblem(view.kind, view.message, view.hint);
    // However many numbers loading has used, the frames that are checked get the same ones.
    installRandom(host.options.plan.seed + 1);
    const stage = new AppStage(view, host.options.plan, this.controls.stop(view), sightings.all);
    stage.log.notes.push(...this.notesOn(view));
    await stage.frames.learnPace(() => this.work.finish());
    sightings.stop();
    this.work.stop();
    this.stopWatching();
    return stage;
  }

  private choose(): Sighting | Problem {
    const { census, plan } = this;
    const choice = chooseView(this.sightings, census, plan);
    const unfit = unfitness(census);
    if (unfit?.kind === 'scene' || (unfit && this.sightings.all.length === 0)) return unfit;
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

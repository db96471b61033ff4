import type { AppPlan } from '../../../model/config/plan.ts';
import { FIRST_REVISION_WITH_NORMAL_BIAS } from '../../../model/config/renderers.ts';
import type { Problem } from '../../../model/evidence/case.ts';
import { PageProblem } from '../../runtime/page-problem.ts';
import type { ProbeHost, Stage } from '../../stage/stage.ts';
import { threeRevision } from '../../three/internals.ts';
import { castersOf } from '../../three/scene-graph.ts';
import { AppFrames } from './app-frames.ts';
import { AppStage } from './app-stage.ts';
import { Census } from './census.ts';
import { ControlsFinder, usableOrbit } from './controls.ts';
import { chooseView, unfitness } from './obstacles.ts';
import { watchOuterCalls } from './outer-calls.ts';
import { PendingWork } from './pending-work.ts';
import { type Sighting, Sightings } from './sightings.ts';
import { installTimers } from './timers.ts';
import { uncaughtSinceDraw, watchUncaught } from './uncaught.ts';

/** Frames that must draw the same things before an app counts as loaded. */
export const CALM_FRAMES = 2;

const STOPPED: Problem = { kind: 'scene', message: 'The app stopped at an error.' };

export const isProblem = (choice: Sighting | Problem): choice is Problem => 'kind' in choice;

/** Stays the same while the app draws the same things. */
export const contentsOf = (choice: Sighting | Problem): string =>
  isProblem(choice) ? choice.message : `${choice.camera.id} ${castersOf(choice.scene).length}`;

/** Follows an app from its first script: what it loads, what it draws and what moves its camera. */
export class AppWatch {
  readonly work = new PendingWork();
  readonly sightings = new Sightings();
  readonly controls = new ControlsFinder();
  readonly census: Census;
  private readonly host: ProbeHost;

  constructor(host: ProbeHost) {
    this.host = host;
    this.census = new Census(host, this.work);
    installTimers();
    watchOuterCalls();
    watchUncaught();
  }

  async openStage(app: AppPlan): Promise<Stage> {
    const { plan } = this.host.options;
    const view = this.choose(app);
    if (isProblem(view)) throw new PageProblem(view.kind, view.message, view.hint);
    const frames = new AppFrames(view, plan.target.refreshHz, this.work);
    const controls = this.controls.of(view);
    const orbit = await usableOrbit(controls, () => frames.learnPace());
    const stage = new AppStage(view, frames, plan, controls, this.sightings.all);
    stage.orbit = orbit;
    stage.log.notes.push(...this.notesOn(view, app));
    const [missing] = this.census.failedLoads;
    if (missing) stage.log.notes.push(`The app could not load ${missing.slice(0, 200)}, and is checked without it.`);
    if (threeRevision() < FIRST_REVISION_WITH_NORMAL_BIAS)
      stage.log.notes.push(
        `This three has no \`shadow.normalBias\`. To follow a fix that names it, upgrade to r${FIRST_REVISION_WITH_NORMAL_BIAS} or later.`,
      );
    return stage;
  }

  /** The view to check, or why there is none. */
  choose(plan: AppPlan): Sighting | Problem {
    const { census } = this;
    const choice = chooseView(this.sightings, census, plan);
    const unfit = unfitness(census);
    if (unfit?.kind === 'scene' || (unfit && this.sightings.all.length === 0)) return unfit;
    if (uncaughtSinceDraw() && !isProblem(choice)) return STOPPED;
    if (plan.ready || census.loading.length === 0) return choice;
    const hint = 'Raise `timeoutSeconds`, or say with `ready` when the app can be checked without it.';
    return { kind: 'timeout', message: `The app is still loading ${census.loading[0].slice(0, 200)}.`, hint };
  }

  private notesOn(view: Sighting, plan: AppPlan): string[] {
    const { sightings } = this;
    const describe = (each: Sighting): string =>
      `scene "${sightings.label(each, 'scene')}" through camera "${sightings.label(each, 'camera')}"`;
    const others = sightings.current.filter((each) => each !== view);
    if (others.length === 0 || plan.scene || plan.camera) return [];
    return [
      `Checked ${describe(view)}. The app also draws ${others.map(describe).join(', ')}; choose with \`scene\` and \`camera\`.`,
    ];
  }
}

import { asHarnessWork, hasCanvasShape, type RenderCall } from '../../renderer/render-calls.ts';
import { clockMs, nextTask, runAnimationFrame } from '../../runtime/clock.ts';
import { PageProblem } from '../../runtime/page-problem.ts';
import { timeline } from '../../runtime/records.ts';
import { shadowLightsOf } from '../../three/scene-graph.ts';
import { fiberStateOf } from './controls.ts';
import { advanceAnimations } from './other-clocks.ts';
import { type OuterCall, outerCallEnded, repeatFrom } from './outer-calls.ts';
import type { PendingWork } from './pending-work.ts';
import { isView, type Sighting } from './sightings.ts';
import { passTime } from './timers.ts';
import { uncaughtSinceDraw } from './uncaught.ts';

/**
 * How an app comes to draw:
 * - `steady`: in every animation frame;
 * - `late`: after an `await` in its loop;
 * - `capped`: only once enough time has passed since it last did;
 * - `on-demand`: only when something has changed.
 */
type Pace = 'steady' | 'late' | 'capped' | 'on-demand';

/** The longest wait of an app that caps its frame rate. */
const LONGEST_CAP_MS = 250;
const TIMER_TASKS = 4;

/** Gets one frame after another out of an app, by the means that run most of its own code. */
export class AppFrames {
  /** Whether a moved camera was ever drawn without the app's code having run for it. */
  hasBypassedApp = false;
  /** A view with shadows that the last frame drew in place of ours. */
  successor?: RenderCall;
  private view: Pick<Sighting, 'scene' | 'camera'>;
  private readonly refreshMs: number;
  private readonly work: PendingWork;
  private pace: Pace = 'steady';
  private last: OuterCall;
  private isDrawn = false;
  private drewAnother = false;

  constructor(view: Sighting, refreshHz: number, work: PendingWork) {
    this.work = work;
    this.view = view;
    this.refreshMs = 1000 / refreshHz;
    this.last = view.drawnBy;
    outerCallEnded.listen((outer) => {
      if (outer.call.renderer !== view.renderer) return;
      if (outer.pictures.some(({ scene, camera }) => scene === this.view.scene && camera === this.view.camera)) {
        this.last = outer;
        this.isDrawn = true;
      } else {
        const views = outer.pictures.filter(isView);
        const shadowed = views.find((call) => hasCanvasShape(call) && shadowLightsOf(call.scene).length > 0);
        this.drewAnother ||=
          (outer.call.target === null && views.length > 0) || (this.pace === 'steady' && Boolean(shadowed));
        this.successor ??= shadowed;
      }
    });
  }

  async learnPace(): Promise<void> {
    this.runFrame(0);
    const wasPrompt = this.isDrawn;
    await this.work.finish();
    if (!wasPrompt && this.isDrawn) this.pace = 'late';
    if (!this.isDrawn) {
      await this.waitForCap();
      this.pace = this.isDrawn ? 'capped' : 'on-demand';
    }
    timeline.serial++;
  }

  /** `reportMove` is given if we have moved the camera since the last frame. */
  async draw(elapsedMs: number, reportMove?: () => void): Promise<void> {
    this.isDrawn = this.drewAnother = false;
    this.successor = undefined;
    reportMove?.();
    this.runFrame(elapsedMs);
    if (this.pace === 'capped') await this.waitForCap();
    if (!this.isDrawn && (this.pace === 'late' || reportMove)) await this.awaitLateDraw();
    if (!this.isDrawn && reportMove) {
      // Nearly every app that draws on demand does so when its window changes.
      dispatchEvent(new Event('resize'));
      if (!this.isDrawn) this.runFrame(0);
      await this.awaitLateDraw();
    }
    if (this.isDrawn) {
      this.successor = undefined;
      return;
    }
    if (this.pace !== 'on-demand' && uncaughtSinceDraw()) throw uncaughtSinceDraw();
    if (this.drewAnother) {
      const hint = 'Wait for the lasting view with `ready` or `steps` in the config.';
      throw new PageProblem('unobservable', 'The app went on to another scene or camera during the check.', hint);
    }
    if (reportMove) this.hasBypassedApp = true;
    repeatFrom(this.last);
  }

  follow(view: Pick<Sighting, 'scene' | 'camera'>): void {
    this.view = view;
    this.successor = undefined;
  }

  /** Runs a frame, whether or not it draws, and whatever it has put off until the next task. */
  async run(elapsedMs: number): Promise<void> {
    this.runFrame(elapsedMs);
    await nextTask();
  }

  private runFrame(elapsedMs: number): void {
    passTime(clockMs() + elapsedMs);
    asHarnessWork(advanceAnimations);
    fiberStateOf(this.view.scene)?.invalidate();
    runAnimationFrame(clockMs());
  }

  private async awaitLateDraw(): Promise<void> {
    await nextTask();
    if (!this.isDrawn) await this.work.finish();
  }

  /** A fake clock, such as Playwright's, makes frames out of timers, and runs each in a task of its own. */
  private async waitForCap(): Promise<void> {
    for (let ms = 0; ms < LONGEST_CAP_MS; ms += this.refreshMs) {
      for (let task = 0; task < TIMER_TASKS; task++) await nextTask();
      if (this.isDrawn) return;
      this.runFrame(this.refreshMs);
    }
  }
}

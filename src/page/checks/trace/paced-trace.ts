import type { TraceBatch } from '../../../model/evidence/trace.ts';
import type { FrameRow } from '../../../model/evidence/workload.ts';
import { measureFrame } from '../../renderer/workload/frame-meter.ts';
import { Ledger } from '../../renderer/workload/ledger.ts';
import { realAnimationFrame, realPause } from '../../runtime/clock.ts';
import { awaitGpu } from '../../runtime/heartbeat.ts';
import { Signal } from '../../runtime/intercept.ts';
import type { RasterSample } from '../../shortcuts/raster-sample.ts';
import type { Director } from '../../stage/director.ts';

const IDLE_REFRESHES = 4;
const BATCH_MS = 1000;

const nextRefresh = (): Promise<number> => new Promise((resolve) => realAnimationFrame(resolve));

/**
 * Runs the trace as an app would: one frame for each refresh of the display, on to the real canvas. It keeps going
 * between Node's calls, since a pause would show as a slow frame. Frames that are not rasterised have nothing to
 * present, and wait for no refresh.
 */
export class PacedTrace {
  private readonly director: Director;
  private readonly sample: RasterSample;
  private readonly ledger: Ledger;
  private readonly rowAdded = new Signal<[]>();
  private readonly finished: Promise<void>;
  private readonly rows: FrameRow[] = [];
  private displayIntervalMs = Number.POSITIVE_INFINITY;
  private isDone = false;

  /** `framesInFlight` is how many frames the GPU may owe before the next is held back. */
  constructor(director: Director, sample: RasterSample, framesInFlight: number) {
    this.sample = sample;
    this.director = director;
    this.ledger = new Ledger(director.probe.capabilities.timesPasses);
    this.finished = this.run(framesInFlight);
    // A failure waits for the next `take`.
    this.finished.catch(() => {});
  }

  /** Waits for about a second's frames, and for one at least, so that a stalled trace is Node's to time out. */
  async take(): Promise<TraceBatch> {
    let stop = (): void => {};
    const progress = new Promise<void>((resolve) => {
      stop = this.rowAdded.listen(resolve);
    });
    const pause = realPause(BATCH_MS);
    await Promise.race([this.finished, Promise.all([progress, pause])]).finally(stop);
    const rows = this.rows.splice(0);
    if (!this.isDone) return { rows };
    const { frames, hasGaps, isMisled } = this.sample;
    const rasterisedFrames = hasGaps ? frames : undefined;
    const summary = { ...this.ledger.summary(), displayIntervalMs: this.displayIntervalMs, rasterisedFrames };
    return { rows, summary, isMisled };
  }

  private async run(framesInFlight: number): Promise<void> {
    const { director, ledger, sample } = this;
    const { frames, sustainSeconds = 0 } = director.plan;
    let refreshMs = await nextRefresh();
    const awaitRefresh = async (): Promise<number> => {
      const previousMs = refreshMs;
      refreshMs = await nextRefresh();
      if (refreshMs > previousMs) this.displayIntervalMs = Math.min(this.displayIntervalMs, refreshMs - previousMs);
      return refreshMs - previousMs;
    };
    for (let idle = 0; idle < IDLE_REFRESHES; idle++) await awaitRefresh();

    const firstMs = refreshMs;
    const inFlight: Promise<unknown>[] = [];
    let recorded: Promise<void> = Promise.resolve();
    const sustainMs = sustainSeconds * 1000;
    for (let frame = 0, isOver = false; !isOver; frame++) {
      const elapsed = refreshMs - firstMs;
      const isJudged = elapsed >= sustainMs / 2;
      const isRasterised = sample.includes(frame);
      const { metered } = await measureFrame(director.probe, () => sample.draw(frame));
      metered.catch(() => {});
      inFlight.push(metered);
      if (inFlight.length >= framesInFlight) await awaitGpu(inFlight.shift() as Promise<unknown>);
      director.probe.assertAlive();
      // A frame stays on the display until the refresh at which the next can be drawn.
      const isPaced = isRasterised || sample.includes(frame + 1) || sustainMs > 0;
      const presented = isPaced ? await awaitRefresh() : null;
      isOver = sustainMs > 0 ? isJudged && refreshMs - firstMs >= sustainMs : frame + 1 >= frames;
      recorded = Promise.all([metered, recorded]).then(([done]) => {
        const row = ledger.add(frame, done, isJudged, isRasterised);
        this.rows.push({ ...row, 'frame.presented': isRasterised ? presented : null, elapsed });
        this.rowAdded.send();
      });
      recorded.catch(() => {});
    }
    await recorded;
    this.isDone = true;
  }
}

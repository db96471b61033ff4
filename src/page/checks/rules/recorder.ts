import { FILTERS } from '../../../model/config/plan.ts';
import { messageOf } from '../../../model/errors.ts';
import type { RulesEvidence } from '../../../model/evidence/rules.ts';
import { forThisCheck } from '../../runtime/intercept.ts';
import type { Director } from '../../stage/director.ts';
import { HistoryWatch } from './history.ts';
import { captureMoment, readMoment } from './moment.ts';
import { watchReadback } from './readback.ts';
import { watchSamplers } from './samplers.ts';

/** A wrong first frame is told by two more that agree with each other. */
const MIN_WARM_UP_FRAMES = 3;

/** Runs the trace and then each view, and gathers the facts that the rules are judged on. */
export class RulesRecorder {
  readonly evidence: RulesEvidence;
  private readonly director: Director;
  private readonly watch: HistoryWatch;
  private readonly mostSamplers: ReturnType<typeof watchSamplers>;
  private frame = 0;
  private countReadback?: ReturnType<typeof watchReadback>;

  constructor(director: Director) {
    this.director = director;
    this.mostSamplers = watchSamplers(director.probe);
    this.watch = new HistoryWatch(director);
    const { shadowMap } = director.stage.renderer;
    this.evidence = {
      renderer: {
        shadowsEnabled: shadowMap.enabled,
        reversedDepth: director.probe.isDepthReversed,
        transmitted: shadowMap.transmitted === true,
        filter: FILTERS[shadowMap.type],
      },
      moments: [],
      frames: 0,
      histories: [],
      readback: { frames: 0, bytes: 0 },
    };
    director.rasterise = 'nothing';
  }

  warmUp(): Promise<void> {
    return this.record(async () => {
      const { director, evidence } = this;
      for (let repeat = 0; repeat < Math.max(MIN_WARM_UP_FRAMES, director.plan.warmupFrames); repeat++) {
        await director.frame(0, 'path');
        this.watch.seeFrame(0, true);
      }
      evidence.renderer.shadowsEnabled ||= director.stage.renderer.shadowMap.enabled;
      evidence.moments.push(await captureMoment(director, 0));
      forThisCheck(() => {
        this.countReadback = watchReadback(director.probe);
      });
    });
  }

  runFrames(from: number, to: number): Promise<void> {
    return this.record(async () => {
      const { director, evidence } = this;
      const last = director.plan.frames - 1;
      for (this.frame = from; this.frame < to; this.frame++) {
        const { frame } = this;
        // A destroyed map raises its validation error only in a frame that is really drawn.
        director.rasterise = frame === last ? 'all' : 'nothing';
        await director.frame(frame, 'path');
        director.rasterise = 'nothing';
        this.watch.seeFrame(frame, false);
        evidence.frames++;
        Object.assign(evidence.readback, this.countReadback?.());
        if (frame === last || frame === last >> 1) evidence.moments.push(await captureMoment(director, frame));
      }
    });
  }

  visitView(view: string): Promise<void> {
    // A view's camera is ours, so what it does to the lights is no part of the scene's history.
    this.watch.stop();
    return this.record(async () => {
      if (this.director.views[view] === null) return;
      this.frame = 0;
      await this.director.frame(0, { view });
      this.evidence.moments.push(await captureMoment(this.director, 0, view));
    });
  }

  /** A disposed light makes three throw. That ends the recording with the cause in hand; any other error is the scene's. */
  private async record(work: () => Promise<void>): Promise<void> {
    const { evidence } = this;
    if (evidence.thrown !== undefined) return;
    try {
      await work();
    } catch (error) {
      const moment = readMoment(this.director, this.frame);
      if (!moment.lights.some(({ isDisposed }) => isDisposed)) throw error;
      evidence.thrown = messageOf(error);
      evidence.moments.push(moment);
    }
    evidence.mostSamplers = this.mostSamplers();
    evidence.histories = this.watch.histories;
  }
}

import { FILTERS } from '../../../model/config/plan.ts';
import { messageOf } from '../../../model/errors.ts';
import type { RulesEvidence } from '../../../model/evidence/rules.ts';
import { forThisCheck } from '../../runtime/intercept.ts';
import type { Director, Rasterise } from '../../stage/director.ts';
import type { FrameObserver, Stop } from '../tour/tour.ts';
import { HistoryWatch } from './history.ts';
import { captureMoment, readMoment } from './moment.ts';
import { watchReadback } from './readback.ts';
import { watchSamplers } from './samplers.ts';

/** Gathers the facts that the rules are judged on. */
export class RulesRecorder implements FrameObserver {
  private readonly evidence: RulesEvidence;
  private readonly director: Director;
  private readonly watch: HistoryWatch;
  private readonly mostSamplers: ReturnType<typeof watchSamplers>;
  private countReadback?: ReturnType<typeof watchReadback>;

  constructor(director: Director) {
    this.director = director;
    this.mostSamplers = watchSamplers(director.probe);
    this.watch = new HistoryWatch(director);
    const { shadowMap } = director.stage.renderer;
    this.evidence = {
      renderer: {
        shadowsEnabled: Boolean(shadowMap.enabled),
        reversedDepth: director.probe.isDepthReversed,
        transmitted: shadowMap.transmitted === true,
        filter: FILTERS[shadowMap.type],
      },
      moments: [],
      frames: 0,
      histories: [],
      readback: { frames: 0, bytes: 0 },
    };
  }

  /** A destroyed map raises its validation error only in a frame that is really drawn. */
  rasterise({ leg, isLast }: Stop): Rasterise {
    return leg === 'path' && isLast ? 'all' : 'nothing';
  }

  async see({ leg, frame, view, isLast }: Stop): Promise<void> {
    const { director, evidence, watch } = this;
    if (leg !== 'view') watch.seeFrame(frame, leg === 'warm-up');
    if (leg === 'path') {
      evidence.frames++;
      Object.assign(evidence.readback, this.countReadback?.());
    }
    const isMidway = leg === 'path' && frame === (director.plan.frames - 1) >> 1;
    if (isLast || isMidway) evidence.moments.push(await captureMoment(director, frame, view));
    if (leg === 'warm-up' && isLast) {
      evidence.renderer.shadowsEnabled ||= Boolean(director.stage.renderer.shadowMap.enabled);
      forThisCheck(() => {
        this.countReadback = watchReadback(director.probe);
      });
    }
    // A view's camera is ours, so what it does to the lights is no part of the scene's history.
    if (leg === 'path' && isLast) watch.stop();
  }

  /** A disposed light makes three throw. That ends the recording with the cause in hand; any other error is the scene's. */
  explains(error: unknown, { frame }: Stop): boolean {
    const moment = readMoment(this.director, frame);
    if (!moment.lights.some(({ isDisposed }) => isDisposed)) return false;
    this.evidence.thrown = messageOf(error);
    this.evidence.moments.push(moment);
    return true;
  }

  finish(): RulesEvidence {
    return { ...this.evidence, mostSamplers: this.mostSamplers(), histories: this.watch.histories };
  }
}

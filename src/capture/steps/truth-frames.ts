import { clamp } from '../../model/clamp.ts';
import type { CasePlan } from '../../model/config/plan.ts';
import type { SceneSize } from '../../model/protocol/calls.ts';
import { threshold } from '../../model/thresholds.ts';

const AHEAD_SECONDS = threshold('truth.lookAhead');
const [LEAST_LOOKS, MOST_LOOKS] = [threshold('truth.leastLooks'), threshold('truth.mostLooks')];
const LOOK_DRAWS = threshold('truth.lookDraws');
const OBJECT_SECONDS = threshold('truth.lookWork');
const [LEAST_SECONDS, MOST_SECONDS] = [AHEAD_SECONDS / 8, AHEAD_SECONDS * 3];
/** Three degrees of a sun's direction, or a twentieth of its strength. */
const DAYLIGHT_STEP = 0.05;
/** A slow day changes least at its noon and its midnight. */
const SLACK = 1.25;

/** Early, and once before the last, since motion that repeats each second is back at its start by then. */
export const sampledFrames = (frames: number): number[] => [2, Math.round(frames * 0.37)];

/**
 * The frames after the trace at which to look, ever further apart: close enough for a day of some seconds, and far
 * enough for one of minutes. They go on while the daylight keeps reaching states that it has not had, and then for a time
 * that is shorter for a larger scene. Nothing here depends on the machine. One frame is a still, and has none.
 */
export class LaterFrames {
  private readonly plan: Pick<CasePlan, 'frames' | 'target'>;
  /** The looks in the first minutes. */
  private readonly count: number;
  private readonly patienceSeconds: number;
  private readonly ranges: [least: number, most: number][] = [];
  private index = -1;
  private seconds = 0;
  private newsAtSeconds = 0;

  constructor(plan: Pick<CasePlan, 'frames' | 'target'>, { casters, objects }: SceneSize) {
    this.plan = plan;
    this.count = clamp(Math.min(plan.frames * 2, Math.floor(LOOK_DRAWS / (1 + casters))), LEAST_LOOKS, MOST_LOOKS);
    this.patienceSeconds = clamp(OBJECT_SECONDS / objects, LEAST_SECONDS, AHEAD_SECONDS);
  }

  get endSeconds(): number {
    return this.plan.frames === 1 ? 0 : Math.min(MOST_SECONDS, SLACK * this.newsAtSeconds + this.patienceSeconds);
  }

  /** Whether the last look is one of the two that are sampled whatever they show, if the scene has changed. */
  get isDue(): boolean {
    return this.index === this.count >> 2 || this.seconds >= this.endSeconds;
  }

  next(): number | undefined {
    if (this.seconds >= this.endSeconds) return undefined;
    const { frames, target } = this.plan;
    this.index++;
    this.seconds = Math.min(this.endSeconds, (AHEAD_SECONDS + 1) ** ((this.index + 1) / this.count) + this.index);
    return frames + Math.ceil(this.seconds * target.refreshHz);
  }

  /** Of the last look. */
  noteDaylight(daylight: number[]): void {
    for (const [at, value] of daylight.entries()) {
      this.ranges[at] ??= [value, value];
      const [least, most] = this.ranges[at];
      if (value > least - DAYLIGHT_STEP && value < most + DAYLIGHT_STEP) continue;
      this.ranges[at] = [Math.min(least, value), Math.max(most, value)];
      this.newsAtSeconds = this.seconds;
    }
  }
}

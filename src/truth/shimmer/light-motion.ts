import type { Triple } from '../../model/config/plan.ts';
import type { Motion } from '../../model/evidence/shimmer.ts';
import type { LightFacts } from '../../model/geometry/light-facts.ts';
import { dot, length, minus } from '../../model/geometry/vector.ts';
import { threshold } from '../../model/thresholds.ts';

export const hasTurned = (before: LightFacts, after: LightFacts): boolean =>
  length(minus(before.towardsLight, after.towardsLight)) > threshold('shimmer.leastTurn');

/** Follows one light through the steps, to tell motion that rightly moves its shadows from motion that only shakes its map. */
export class LightMotion {
  private readonly isAccumulated: boolean;
  private isWandering = false;
  private isCarried = false;
  private lastTurn: Triple = [0, 0, 0];

  /** A picture that is accumulated over frames may shake its sun to soften shadows. */
  constructor(isAccumulated: boolean) {
    this.isAccumulated = isAccumulated;
  }

  isIntended(before: LightFacts, after: LightFacts, motion: Motion): boolean {
    const isTurning = hasTurned(before, after);
    this.isWandering ||= isTurning && motion === 'still';
    if (after.type !== 'directional') {
      // Where a lamp's shadows fall depends on its place alone, so one that is only aimed after the camera has no excuse.
      this.isWandering ||= length(minus(before.position, after.position)) > 0;
      return this.isWandering;
    }
    const turn = minus(after.towardsLight, before.towardsLight);
    const isShaking = dot(turn, this.lastTurn) < 0 && !this.isAccumulated;
    this.lastTurn = turn;
    // A sun may turn by itself, or as a headlight that the camera carries, but not only because the camera travelled.
    this.isCarried ||= isTurning && motion === 'turn';
    return this.isWandering ? !isShaking : isTurning && this.isCarried;
  }
}

import type { Session } from '../step.ts';

const MOST_STOPS = 6;
/** A camera that eases after the scroll bar has arrived by then. */
export const SECONDS_AT_A_STOP = 2;

/** Takes a page that scrolls to its end in equal stretches, and back to its start. */
export class ScrollTour {
  private readonly truth: Session['page']['truth'];
  private readonly stops: number[];
  private isAway = false;

  constructor(truth: Session['page']['truth'], screens: number) {
    const count = Math.min(MOST_STOPS, Math.ceil(screens));
    this.truth = truth;
    this.stops = Array.from({ length: count }, (_, stop) => (screens * (stop + 1)) / count);
  }

  /** Goes to the next stop at which the picture is in the window. False when there is none left. */
  async next(): Promise<boolean> {
    while (this.stops.length > 0) {
      this.isAway = true;
      if (await this.truth.scrollTo(this.stops.shift() as number)) return true;
    }
    await this.end();
    return false;
  }

  async end(): Promise<void> {
    if (this.isAway) await this.truth.scrollTo(0);
    this.isAway = false;
  }
}

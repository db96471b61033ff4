import type { Alone } from '../../capture/step.ts';

/**
 * Shares the machine among visits. Any number work at once, but a stretch that is timed waits until each of the others
 * has ended or waits too, and they all rest until the last such stretch is over.
 */
export class Turns {
  private working = 0;
  private isTiming = false;
  private readonly timed: { rank: number; begin(): void }[] = [];
  private readonly resting: (() => void)[] = [];

  /** Of the stretches that wait, the one with the lowest `rank` goes first. */
  async share<Result>(rank: number, visit: (alone: Alone) => Promise<Result>): Promise<Result> {
    await this.resume();
    try {
      return await visit((work) => this.alone(rank, work));
    } finally {
      this.pause();
    }
  }

  private async alone<Result>(rank: number, work: () => Promise<Result>): Promise<Result> {
    await new Promise<void>((begin) => {
      this.timed.push({ rank, begin });
      this.pause();
    });
    try {
      return await work();
    } finally {
      const resumed = this.resume();
      this.passOn();
      await resumed;
    }
  }

  private async resume(): Promise<void> {
    if (this.isTiming) await new Promise<void>((resolve) => this.resting.push(resolve));
    else this.working++;
  }

  private pause(): void {
    this.working--;
    // What follows a visit at once, such as judging it and beginning the next, is no quiet either.
    setImmediate(() => this.working === 0 && !this.isTiming && this.passOn());
  }

  private passOn(): void {
    const next = this.timed.sort((a, b) => a.rank - b.rank).shift();
    this.isTiming = next !== undefined;
    if (next) next.begin();
    else this.working += this.resting.splice(0).map((wake) => wake()).length;
  }
}

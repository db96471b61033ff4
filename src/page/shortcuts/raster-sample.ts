import { drawing, passEnded } from '../renderer/passes.ts';
import { forThisCheck } from '../runtime/intercept.ts';
import type { Director } from '../stage/director.ts';

/** Enough to bound a median and a mean. */
const LEAST_FRAMES = 5;

/**
 * Chooses the frames of a trace that are rasterised. The draws of the others are encoded and validated with no
 * instance, so a scene can tell them apart only by asking the GPU what it drew. One that does gets every frame.
 */
export class RasterSample {
  readonly frames: number[] = [];
  /** The scene began to ask only after a frame had been left out. */
  isMisled = false;
  hasGaps = false;
  private readonly director: Director;
  private stride: number;
  private warmUps = 0;

  /** Make it before the warm-up. */
  constructor(director: Director, isWanted: boolean) {
    this.director = director;
    this.stride = isWanted ? Math.max(1, Math.floor(director.plan.frames / LEAST_FRAMES)) : 1;
    if (this.stride === 1) return;
    const asked = (): void => {
      this.stride = 1;
      this.isMisled = this.hasGaps;
    };
    forThisCheck(() => director.probe.watchReadback(asked));
    passEnded.listen((pass) => (pass.indirectDraws > 0 || pass.queriesOcclusion) && asked());
  }

  /** Goes on until so many frames are `left`. The first compiles what the picture needs. Only maps can need the others. */
  async warmUp(left: number): Promise<void> {
    const { director } = this;
    while (this.warmUps < director.plan.warmupFrames - left) {
      const repeat = this.warmUps++;
      director.rasterise = repeat === 0 || this.stride === 1 ? 'all' : 'shadows';
      await director.frame(0, 'path');
    }
  }

  /** Evenly spaced, and always the last, in which whatever went wrong before is drawn with. */
  includes(frame: number): boolean {
    return (this.director.plan.frames - 1 - frame) % this.stride === 0;
  }

  async draw(frame: number): Promise<void> {
    const { director } = this;
    const isRasterised = this.includes(frame);
    if (isRasterised && !director.plan.sustainSeconds) this.frames.push(frame);
    this.hasGaps ||= !isRasterised;
    director.rasterise = isRasterised ? 'all' : 'nothing';
    drawing.encodesSkipped = !isRasterised;
    try {
      await director.draw(frame, 'path');
    } finally {
      drawing.encodesSkipped = false;
    }
  }
}

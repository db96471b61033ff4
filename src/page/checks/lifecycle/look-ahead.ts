import { LONGEST_FRAME_SECONDS } from '../../runtime/clock.ts';
import { randomDraws } from '../../runtime/random.ts';
import type { Aim, Director } from '../../stage/director.ts';
import type { Tick } from '../../stage/scene-module.ts';
import { bareObjectLike } from '../../three/scene-graph.ts';

/** A scene that keeps making things is drawn this often. It is prime, so that no round period hides between. */
const BUSY_STRIDE = 11;

/**
 * Runs a scene as a slow machine would, and draws it only when it may have made something. three gives each object,
 * geometry, material and texture a random id, so a scene that has drawn no random number has made none.
 */
export class LookAhead {
  /** Objects that are made from now on have a higher id. */
  readonly firstNewId: number;
  private readonly director: Director;
  private readonly aim: Aim;
  private tick: Tick;
  private lastDrawn = { frame: 0, randomDraws: randomDraws() };

  constructor(director: Director, frame: number, aim: Aim) {
    this.director = director;
    this.aim = aim;
    this.firstNewId = bareObjectLike(director.camera).id;
    this.tick = director.tick(frame);
    // Laying out the panels of three's Inspector takes longer than all the code of most scenes.
    Object.assign(director.stage.renderer.inspector ?? {}, { resolveFrame() {} });
  }

  /** The last frame is always drawn. No frame number is left out, since a scene may free a thing at an exact one. */
  async pass(seconds: number): Promise<void> {
    const { director } = this;
    for (let left = Math.round(seconds / LONGEST_FRAME_SECONDS); left > 0; left--) {
      const frame = this.tick.frame + 1;
      this.tick = { frame, time: this.tick.time + LONGEST_FRAME_SECONDS };
      const isDue = randomDraws() !== this.lastDrawn.randomDraws && frame >= this.lastDrawn.frame + BUSY_STRIDE;
      if (isDue || left === 1) {
        await director.draw(frame, this.aim, this.tick);
        await director.settle();
        this.lastDrawn = { frame, randomDraws: randomDraws() };
      } else {
        await director.skip(this.tick, this.aim);
      }
    }
  }
}

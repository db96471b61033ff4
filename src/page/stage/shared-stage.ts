import { mapKeeping } from '../renderer/map-keeping.ts';
import { beginUndoable } from '../runtime/intercept.ts';
import { timeline } from '../runtime/records.ts';
import { Director } from './director.ts';
import type { Stage } from './stage.ts';

/** A stage that one check after another directs, so that an app need not be loaded for each. */
export class SharedStage {
  director: Director;
  /** The app has gone on to keep a map that a check may have left undrawn. */
  hasLostMaps = false;
  private mayHaveSkipped = false;
  private undo = beginUndoable();

  constructor(stage: Stage, plan: Director['plan']) {
    this.director = new Director(stage, plan);
  }

  /** Takes out what the last check put in. */
  async handOver(): Promise<void> {
    const { director } = this;
    const { stage, plan } = director;
    director.probe.keepCommands(true);
    director.release();
    director.rasterise = 'shadows';
    // The controls, and lights that follow the camera, come back with the next frame.
    await stage.draw(director.tick(0), () => {}, director.camera);
    timeline.serial++;
    this.undo();
    this.undo = beginUndoable();
    const { isKept, isCached } = mapKeeping(stage.scene, stage.renderer);
    this.hasLostMaps ||= isKept && this.mayHaveSkipped;
    this.mayHaveSkipped = !isCached;
    this.director = new Director(stage, plan);
    this.director.keepsMaps = isCached;
  }
}

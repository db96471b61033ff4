import type { Object3D } from 'three/webgpu';
import { clockMs } from '../runtime/clock.ts';
import { beginUndoable } from '../runtime/intercept.ts';
import { timeline } from '../runtime/records.ts';
import { castersOf, shadowLightsOf } from '../three/scene-graph.ts';
import { Director } from './director.ts';
import type { Stage } from './stage.ts';

/** So soon after its start, an app still shows what a fresh page would, wherever its player has gone. */
const YOUNG_MS = 10_000;
const SAME_VALUE = 1e-3;

/** What a check's verdict rests on: who casts, and where the camera and the lights are. Casters may move. */
function stateOf({ scene, camera }: Stage): number[] {
  const lights = shadowLightsOf(scene);
  const placed: Object3D[] = [camera, ...lights, ...lights.flatMap(({ target }) => target ?? [])];
  return [
    ...[scene, ...castersOf(scene), ...placed].map(({ id }) => id),
    ...placed.flatMap(({ matrixWorld }) => matrixWorld.elements),
    ...lights.map(({ intensity }) => Number(intensity)),
  ];
}

/** A stage that one check after another directs, so that an app need not be loaded for each. */
export class SharedStage {
  director: Director;
  private readonly startMs = clockMs();
  private readonly atStart: number[];
  private undo = beginUndoable();

  constructor(stage: Stage, plan: Director['plan']) {
    this.director = new Director(stage, plan);
    this.atStart = stateOf(stage);
  }

  /** Takes out what the last check put in. False if the app has gone on to another state than the one to judge. */
  async handOver(): Promise<boolean> {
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
    this.director = new Director(stage, plan);
    const now = stateOf(stage);
    const isAsAtStart =
      now.length === this.atStart.length && now.every((value, at) => Math.abs(value - this.atStart[at]) < SAME_VALUE);
    return isAsAtStart || clockMs() - this.startMs < YOUNG_MS;
  }
}

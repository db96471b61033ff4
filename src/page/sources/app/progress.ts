import { realNow } from '../../runtime/clock.ts';
import { beat } from '../../runtime/heartbeat.ts';
import { randomDraws } from '../../runtime/random.ts';
import { shadowLightsOf } from '../../three/scene-graph.ts';
import type { Sightings } from './sightings.ts';

/** A frame that draws nothing and lasts this long is spent on the page's own work. */
const BUSY_MS = 200;
/** A spinner made of text comes round again within so many states. */
const REMEMBERED_STATES = 16;

/** Tells a page that is still building its scene from one that waits for its user. */
export class Progress {
  private readonly sightings: Sightings;
  private readonly states: string[] = [];
  private mostObjects = 0;

  constructor(sightings: Sightings) {
    this.sightings = sightings;
  }

  /** Call it after a frame. */
  isMade(startMs: number, hasDrawn: boolean): boolean {
    const isBusy = !hasDrawn && realNow() - startMs > BUSY_MS;
    if (isBusy) beat('work');
    let objects = 0;
    for (const { scene } of this.sightings.all) scene.traverse(() => objects++);
    this.mostObjects = Math.max(this.mostObjects, objects);
    const bars = [...document.querySelectorAll<HTMLProgressElement>('progress, [role=progressbar]')];
    // The text of a game that is under way changes with its clock and its score.
    const isUnderWay = this.sightings.all.some(({ scene }) => shadowLightsOf(scene).length > 0);
    // three draws random numbers for the id of each thing that it makes.
    const state = [
      isUnderWay ? '' : document.body?.textContent,
      bars.map(({ value, ariaValueNow }) => value ?? ariaValueNow),
      hasDrawn ? this.mostObjects : randomDraws(),
    ].join();
    if (this.states.includes(state)) return isBusy;
    if (this.states.push(state) > REMEMBERED_STATES) this.states.shift();
    return true;
  }
}

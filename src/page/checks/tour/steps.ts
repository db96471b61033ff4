import { realNow } from '../../runtime/clock.ts';
import { discardRecords } from '../../runtime/records.ts';
import type { Director } from '../../stage/director.ts';
import { observers, type Stop, show, stopsOf } from './tour.ts';

const CALL_MS = 1000;

let stops: Stop[];
let next = 0;

/** Call it before any check observes. Returns the number of its frames. */
export function plan(director: Director): number {
  discardRecords();
  observers.length = next = 0;
  stops = stopsOf(director);
  return stops.length;
}

/** Runs about a second's frames, and returns how many are done. */
export async function advance(director: Director): Promise<number> {
  const untilMs = realNow() + CALL_MS;
  while (next < stops.length && realNow() < untilMs) if (!(await show(director, stops[next++]))) next = stops.length;
  return next;
}

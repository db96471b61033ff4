import type { Comparison, ComparisonPicture, FramePair } from '../../../model/evidence/presentation.ts';
import type { Director } from '../../stage/director.ts';
import { Logbook } from './logbook.ts';
import { RegionTest } from './region-test.ts';

let logbook: Logbook | undefined;
let test: RegionTest;

/** Runs frames `from` to `to` of the trace, and returns their lines of the log. Negative frames are its warm-up. */
export async function logFrames(director: Director, from: number, to: number): Promise<string[]> {
  director.rasterise = 'nothing';
  logbook ??= new Logbook(director.probe, from);
  for (let frame = from; frame < to; frame++) {
    logbook.frame = frame;
    await director.frame(Math.max(frame, 0), 'path');
  }
  return logbook.take();
}

export function planTest(director: Director, pairs: FramePair[]): void {
  director.rasterise = 'shadows';
  test = new RegionTest(director, pairs);
}

export const testFrame = (_: Director, frame: number): Promise<Comparison[]> => test.run(frame);

export const pictures = (): ComparisonPicture[] => test.pictures;

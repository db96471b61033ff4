import { Signal } from './intercept.ts';

/** A cache or presentation record, stamped with when the probes saw it. */
export interface StampedRecord {
  /** Frames rendered before this one, warm-up included. */
  serial: number;
  /** Render passes begun before the record: it follows those whose `index` is lower. */
  passesBefore: number;
  record: object;
}

export const timeline = { serial: 0, passesBegun: 0, recordsEmitted: 0 };

export const recordEmitted = new Signal<[record: object]>();

let kept: StampedRecord[] | null = [];

export function emit(record: object): void {
  timeline.recordsEmitted++;
  kept?.push({ serial: timeline.serial, passesBefore: timeline.passesBegun, record });
  recordEmitted.send(record);
}

/** The records since the last call. */
export function takeRecords(): StampedRecord[] {
  return kept?.splice(0) ?? [];
}

/** A long trace would otherwise keep records that nobody reads. */
export function discardRecords(): void {
  kept = null;
}

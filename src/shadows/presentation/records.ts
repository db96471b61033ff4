import type { Vector3Like } from 'three/webgpu';
import type { PresentationRecord } from './publications.ts';

export type PresentationListener = (record: PresentationRecord) => void;
export type Publish = <Published extends PresentationRecord>(record: Published) => Published;

export function refuse(problem: string): never {
  throw new RangeError(`PresentationBoundary: ${problem}`);
}

/** A part that is frozen already is taken to be so throughout: frames share such parts. */
export function deepFreeze<Value>(value: Value): Value {
  if (typeof value !== 'object' || Object.isFrozen(value)) return value;
  if (!Array.isArray(value)) for (const key in value) deepFreeze(value[key]);
  else if (typeof value[0] === 'object') for (const part of value) deepFreeze(part);
  return Object.freeze(value);
}

export const frozenPoint = ({ x, y, z }: Vector3Like): Vector3Like => Object.freeze({ x, y, z });

/** Freezes each record, and hands it to the app's listener and to shadowcheck, whichever is there. */
export function publisherTo(listener: PresentationListener | undefined): Publish {
  const harness = Reflect.get(globalThis, '__SHADOWCHECK__');
  return (record) => {
    deepFreeze(record);
    listener?.(record);
    harness?.emit(record);
    return record;
  };
}

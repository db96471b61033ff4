import type { Light, Object3D } from 'three/webgpu';
import type { Rect } from './rect.ts';

/** `[x0, y0, x1, y1]`, half open, in texels of the level's grid. */
export type Region = [number, number, number, number];

export const regionOf = ({ x0, y0, x1, y1 }: Rect): Region => [x0, y0, x1, y1];

/** A light's or a camera's name in the log. */
export const logName = ({ name, type, id }: Object3D): string => `${name || type}#${id}`;

/** Why something happens to a map. */
interface Occasion {
  /** Absent: the map itself. An overlay holds the level's moving casters. */
  overlay?: boolean;
  reason: string;
}

/** docs/reference/commit-log.md says what each event promises. */
type CacheEvent = Occasion &
  (
    | { type: 'cache/desired'; region: Region; needed?: Region; coverageEpoch: number }
    | { type: 'cache/invalidated'; region: Region | null; deferred?: boolean }
    | { type: 'cache/rendered'; region: Region; draws: number }
    | {
        type: 'cache/committed';
        /** All that receivers may now sample. Null withdraws the map. */
        region: Region | null;
        /** Light space, from the anchor. Absent for a perspective map. */
        centreMetres?: [number, number];
        texelMetres?: number;
      }
  );

export type CacheRecord = CacheEvent & {
  light: string;
  view: string;
  /** The clipmap level, cascade or cube face. */
  level: number;
  frame: number;
  /** The newest change to casters or light that the event takes into account. */
  contentEpoch: number;
};
export type CacheListener = (record: CacheRecord) => void;

interface Harness {
  __SHADOWCHECK__?: { emit(record: object): void; asShadowWork?<Result>(light: Light, work: () => Result): Result };
}

/** Lets shadowcheck, if it is watching, count work done outside a render hook as this light's. */
export function asShadowWork<Result>(light: Light, work: () => Result): Result {
  const harness = (globalThis as Harness).__SHADOWCHECK__;
  return harness?.asShadowWork ? harness.asShadowWork(light, work) : work();
}

/** One map's part of a commit log. */
export type MapLog = (event: CacheEvent) => void;

/** Hands a light's cache events to the app's listener and to shadowcheck, whichever is there. */
export class CommitLog {
  listener: CacheListener | undefined;
  frame = 0;
  contentEpoch = 0;
  private readonly light: Light;

  constructor(light: Light, listener?: CacheListener) {
    this.light = light;
    this.listener = listener;
  }

  ofMap(view: string, level: number): MapLog {
    return (event) => {
      const { light, frame, contentEpoch, listener } = this;
      const harness = (globalThis as Harness).__SHADOWCHECK__;
      if (!listener && !harness) return;
      const record = { ...event, view, level, contentEpoch, light: logName(light), frame };
      listener?.(record);
      harness?.emit(record);
    };
  }
}

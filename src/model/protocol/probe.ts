import type { CasePlan } from '../config/plan.ts';
import type { CaseEvidence, Environment, Problem } from '../evidence/case.ts';
import type { Quantities } from '../result/quantity.ts';

/** What a page's probes do beyond counting. Each costs time, so a check asks only for what it needs. */
export interface ProbeNeeds {
  /** Keep every draw's state, and mark each light's shadow term in the shaders, so that passes can be replayed. */
  replay?: boolean;
  /** Build materials without their `receivedShadowNode`, so that the term read is the map's and not its tint. */
  plainShadows?: boolean;
  /** Note the call stack that creates each texture and buffer. */
  stacks?: boolean;
  /** Filter environment maps. That takes seconds in software, and only a shaded picture shows it. */
  environments?: boolean;
  /** No map is ever read, so those of an app that is loading need not be rasterised. */
  blind?: boolean;
  /** Present to the real canvas. Otherwise frames go to a texture that can be read at any time. */
  present?: boolean;
  /** Further checks may follow in this page. */
  shared?: boolean;
}

export interface ProbeOptions extends ProbeNeeds {
  plan: CasePlan;
}

export interface StageFacts {
  environment: Omit<Environment, 'browser'>;
  notes: string[];
  numbers: Quantities;
  views: string[];
}

export interface CallOutcome {
  value?: unknown;
  problem?: Problem;
  /** Of an error that the scene threw. */
  stack?: string;
  validationErrors: string[];
  /** Absent until it is known. */
  skipped?: CaseEvidence['skipped'];
  /** Since the page opened. */
  framesRendered: number;
  recordsEmitted: number;
}

/** A typed array on its way between Node and the page. One with no contents was in the page's last answer too. */
export interface PackedArray {
  $array: keyof typeof ARRAY_TYPES;
  id?: number;
  base64?: string;
  /** Its first byte in the call's parcel. */
  from?: number;
  length?: number;
}

/** Below this, text is quicker than a request. */
export const LEAST_PARCELLED_BYTES = 2 ** 17;

/** Chrome drops a DevTools connection at a long message, so an answer of this many characters is continued. */
export const SLICE_LENGTH = 2 ** 23;

export const ARRAY_TYPES = { Uint8Array, Uint32Array, Float32Array };

/** The function through which a page says that it is still at work. */
export const HEARTBEAT_BINDING = '__SHADOWCHECK_HEARTBEAT__';
/** A frame that was asked for has ended; or the page has done other work, which may never lead to one. */
export type Heartbeat = 'frame' | 'work';
/** Work that leads to no frame, such as an endless shader or stream, is given this many timeouts. */
export const TIMEOUTS_OF_WORK = 10;

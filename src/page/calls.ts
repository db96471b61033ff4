import type { Problem } from '../model/evidence/case.ts';
import { ARRAY_TYPES, BYTES_PATH, type CallOutcome, type PackedArray, SLICE_LENGTH } from '../model/protocol/probe.ts';
import { validationErrors } from './renderer/probe.ts';
import { timeline } from './runtime/records.ts';

type Base64Bytes = Uint8Array & { toBase64(): string };
const Bytes = Uint8Array as unknown as { fromBase64(text: string): Uint8Array<ArrayBuffer> };

const realFetch = fetch.bind(globalThis);
/** Below this, text is quicker than a request. */
const LEAST_POSTED_BYTES = 2 ** 17;

/** The arrays of the last answer, by their ids. A step never changes one that it has returned. */
let sent = new Map<ArrayBufferView, number>();
let lastId = 0;
let unsent = '';

export function nextSlice(): string {
  const slice = unsent.slice(0, SLICE_LENGTH);
  unsent = unsent.slice(SLICE_LENGTH);
  return slice;
}

/** DevTools carries only text, which for a picture costs more than drawing it. */
async function pack(outcome: CallOutcome, parcel: string | undefined): Promise<string> {
  const posted: Uint8Array<ArrayBuffer>[] = [];
  const known = sent;
  sent = new Map();
  let length = 0;
  const text = JSON.stringify(outcome, (_, value) => {
    if (!ArrayBuffer.isView(value)) return value;
    const $array = value.constructor.name;
    const id = known.get(value) ?? ++lastId;
    sent.set(value, id);
    if (known.has(value)) return { $array, id };
    const bytes = new Uint8Array(value.buffer as ArrayBuffer, value.byteOffset, value.byteLength);
    if (!parcel || bytes.length < LEAST_POSTED_BYTES)
      return { $array, id, base64: (bytes as unknown as Base64Bytes).toBase64() };
    posted.push(bytes);
    length += bytes.length;
    return { $array, id, from: length - bytes.length, to: length };
  });
  // DevTools would copy any other kind of body into its network events.
  if (length > 0) await realFetch(location.origin + BYTES_PATH + parcel, { method: 'POST', body: new Blob(posted) });
  return text;
}

function unpack(_: string, value: (PackedArray & { base64: string }) | null): unknown {
  return value?.$array ? new ARRAY_TYPES[value.$array](Bytes.fromBase64(value.base64).buffer) : value;
}

/** A scene's bundle has its own copy of `PageProblem`, so one is known by its fields. Anything else, the scene threw. */
function failureOf(error: unknown): { problem: Problem; stack?: string } {
  const { kind, message, hint, stack, name } = Object(error) as Partial<Problem & Error>;
  if (kind && message) return { problem: { kind, message, hint } };
  return { problem: { kind: 'scene', message: message ? `${name}: ${message}` : String(error) }, stack };
}

export async function answer(args: string, step: (...args: unknown[]) => unknown, parcel?: string): Promise<string> {
  const run = async (): Promise<Pick<CallOutcome, 'value'>> => ({ value: await step(...JSON.parse(args, unpack)) });
  const outcome: CallOutcome = {
    ...(await run().catch(failureOf)),
    validationErrors: [...validationErrors],
    framesRendered: timeline.serial,
    recordsEmitted: timeline.recordsEmitted,
  };
  validationErrors.clear();
  unsent = await pack(outcome, parcel);
  return nextSlice();
}

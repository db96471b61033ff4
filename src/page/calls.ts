import type { Problem } from '../model/evidence/case.ts';
import {
  ARRAY_TYPES,
  type CallOutcome,
  LEAST_PARCELLED_BYTES,
  type PackedArray,
  SLICE_LENGTH,
} from '../model/protocol/probe.ts';
import { validationErrors } from './renderer/probe.ts';
import { timeline } from './runtime/records.ts';

type Base64Bytes = Uint8Array & { toBase64(): string };
const Bytes = Uint8Array as unknown as { fromBase64(text: string): Uint8Array<ArrayBuffer> };

const realFetch = fetch.bind(globalThis);

/** The arrays of the last answer, by their ids. A step never changes one that it has returned. */
let sent = new Map<ArrayBufferView, number>();
let lastId = 0;
let unsentText = '';
let unsentBytes: Uint8Array[] = [];

const base64Of = (bytes: Uint8Array): string => (bytes as Base64Bytes).toBase64();

/** An app's Content Security Policy may forbid it, and its service worker would get to see what is posted. */
export const mayPostTo = async (url: string): Promise<boolean> =>
  !navigator.serviceWorker?.controller &&
  realFetch(url, { method: 'POST' }).then(
    ({ status }) => status === 204,
    () => false,
  );

export function nextSlice(): string {
  const slice = unsentText.slice(0, SLICE_LENGTH);
  unsentText = unsentText.slice(SLICE_LENGTH);
  return slice;
}

export function nextBytes(): string {
  const [first, ...others] = unsentBytes;
  unsentBytes = first.length > SLICE_LENGTH ? [first.subarray(SLICE_LENGTH), ...others] : others;
  return base64Of(first.subarray(0, SLICE_LENGTH));
}

/** DevTools carries only text, which for a picture costs more than drawing it. So large arrays go in a parcel. */
async function pack(outcome: CallOutcome, postedAs: string | undefined): Promise<string> {
  const parcel: Uint8Array<ArrayBuffer>[] = [];
  const known = sent;
  sent = new Map();
  let parcelBytes = 0;
  const text = JSON.stringify(outcome, (_, value) => {
    if (!ArrayBuffer.isView(value)) return value;
    const $array = value.constructor.name;
    const id = known.get(value) ?? ++lastId;
    sent.set(value, id);
    if (known.has(value)) return { $array, id };
    const bytes = new Uint8Array(value.buffer as ArrayBuffer, value.byteOffset, value.byteLength);
    if (bytes.length < LEAST_PARCELLED_BYTES) return { $array, id, base64: base64Of(bytes) };
    const from = parcelBytes;
    const padding = new Uint8Array(-bytes.length & 3);
    parcel.push(...(padding.length > 0 ? [bytes, padding] : [bytes]));
    parcelBytes += bytes.length + padding.length;
    return { $array, id, from, length: (value as Uint8Array).length };
  });
  unsentBytes = postedAs ? [] : parcel;
  // DevTools would copy any other kind of body into its network events.
  if (postedAs && parcelBytes > 0) await realFetch(postedAs, { method: 'POST', body: new Blob(parcel) });
  return `${parcelBytes} ${text}`;
}

async function unpack(args: string, postedAs: string | undefined): Promise<unknown[]> {
  const values = JSON.parse(args).map(async (value: PackedArray | null) => {
    if (!value?.$array) return value;
    const { $array, base64 } = value;
    if (base64 !== undefined) return new ARRAY_TYPES[$array](Bytes.fromBase64(base64).buffer);
    return new ARRAY_TYPES[$array](await (await realFetch(postedAs as string)).arrayBuffer());
  });
  return Promise.all(values);
}

/** A scene's bundle has its own copy of `PageProblem`, so one is known by its fields. Anything else, the scene threw. */
function failureOf(error: unknown): { problem: Problem; stack?: string } {
  const { kind, message, hint, stack, name } = Object(error) as Partial<Problem & Error>;
  if (kind && message) return { problem: { kind, message, hint } };
  return { problem: { kind: 'scene', message: message ? `${name}: ${message}` : String(error) }, stack };
}

export async function answer(
  args: string,
  step: (...args: unknown[]) => unknown,
  idleChecks: () => CallOutcome['skipped'],
  postedAs?: string,
): Promise<string> {
  const run = async (): Promise<Pick<CallOutcome, 'value' | 'skipped'>> => ({
    value: await step(...(await unpack(args, postedAs))),
    skipped: idleChecks(),
  });
  const outcome: CallOutcome = {
    ...(await run().catch(failureOf)),
    validationErrors: [...validationErrors],
    framesRendered: timeline.serial,
    recordsEmitted: timeline.recordsEmitted,
  };
  validationErrors.clear();
  unsentText = await pack(outcome, postedAs);
  return nextSlice();
}

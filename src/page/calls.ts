import type { Problem } from '../model/evidence/case.ts';
import { ARRAY_TYPES, type CallOutcome, type PackedArray } from '../model/protocol/probe.ts';
import { validationErrors } from './renderer/probe.ts';
import { timeline } from './runtime/records.ts';

type Base64Bytes = Uint8Array & { toBase64(): string };
const Bytes = Uint8Array as unknown as { fromBase64(text: string): Uint8Array<ArrayBuffer> };

function pack(_: string, value: unknown): unknown {
  if (!ArrayBuffer.isView(value)) return value;
  const bytes = new Uint8Array(value.buffer, value.byteOffset, value.byteLength) as Base64Bytes;
  return { $array: value.constructor.name, base64: bytes.toBase64() };
}

function unpack(_: string, value: PackedArray | null): unknown {
  return value?.$array ? new ARRAY_TYPES[value.$array](Bytes.fromBase64(value.base64).buffer) : value;
}

/** A scene's bundle has its own copy of `PageProblem`, so one is known by its fields. Anything else, the scene threw. */
function failureOf(error: unknown): { problem: Problem; stack?: string } {
  const { kind, message, hint, stack, name } = Object(error) as Partial<Problem & Error>;
  if (kind && message) return { problem: { kind, message, hint } };
  return { problem: { kind: 'scene', message: message ? `${name}: ${message}` : String(error) }, stack };
}

export async function answer(args: string, step: (...args: unknown[]) => unknown): Promise<string> {
  const run = async (): Promise<Pick<CallOutcome, 'value'>> => ({ value: await step(...JSON.parse(args, unpack)) });
  const outcome: CallOutcome = {
    ...(await run().catch(failureOf)),
    validationErrors: [...validationErrors],
    framesRendered: timeline.serial,
    recordsEmitted: timeline.recordsEmitted,
  };
  validationErrors.clear();
  return JSON.stringify(outcome, pack);
}

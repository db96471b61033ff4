import { UsageError } from '../../model/errors.ts';
import type { TruthSample } from '../../model/evidence/truth-sample.ts';
import { ARRAY_TYPES } from '../../model/protocol/probe.ts';
import type { CutOutAnswers } from './cut-out-answers.ts';

const SCHEMA_VERSION = 1;
/** The bytes of one pixel of a surface layer, and a multiple of those of a float. */
const STRIDE = 16;
const BLOCK = 1024 * STRIDE;

/** All that is needed to examine a frame again, with no browser. */
export interface StoredSample {
  sample: TruthSample;
  answers: CutOutAnswers;
  /** How far shadows were declared to reach. */
  distanceMetres?: number;
}

/** It goes a block at a time, since each of the sixteen passes would otherwise fetch the whole array from memory. */
function regroup(bytes: Uint8Array, planes: Uint8Array): void {
  for (let block = 0; block < bytes.length; block += BLOCK) {
    const end = Math.min(block + BLOCK, bytes.length);
    for (let plane = 0, first = 0; plane < STRIDE; first += Math.ceil((bytes.length - plane++) / STRIDE)) {
      let before = block > 0 ? bytes[block + plane - STRIDE] : 0;
      for (let at = block + plane, next = first + block / STRIDE; at < end; at += STRIDE) {
        planes[next++] = bytes[at] - before;
        before = bytes[at];
      }
    }
  }
}

/**
 * One line of JSON, followed by the bytes of its arrays in order. So that they compress well, an array's bytes are
 * regrouped by their place among sixteen, and each is stored as its difference from the one sixteen before.
 */
export function encodeSample(stored: StoredSample): Uint8Array {
  const arrays: Uint8Array[] = [];
  const json = JSON.stringify({ schemaVersion: SCHEMA_VERSION, ...stored }, function (key, value) {
    const array = this[key];
    if (!ArrayBuffer.isView(array)) return value;
    arrays.push(new Uint8Array(array.buffer, array.byteOffset, array.byteLength));
    return { $array: Reflect.get(array, Symbol.toStringTag), bytes: array.byteLength };
  });
  const header = new TextEncoder().encode(`${json}\n`);
  const file = new Uint8Array(arrays.reduce((sum, { length }) => sum + length, header.length));
  file.set(header);
  let next = header.length;
  for (const bytes of arrays) {
    regroup(bytes, file.subarray(next));
    next += bytes.length;
  }
  return file;
}

export function decodeSample(file: Uint8Array): StoredSample {
  let next = file.indexOf('\n'.charCodeAt(0)) + 1;
  const json = new TextDecoder().decode(file.subarray(0, next));
  const { schemaVersion } = JSON.parse(json);
  if (schemaVersion !== SCHEMA_VERSION)
    throw new UsageError(`The sample has schemaVersion ${schemaVersion}. Upgrade shadowcheck to read it.`);
  return JSON.parse(json, (_, value: { $array?: keyof typeof ARRAY_TYPES; bytes: number } | null) => {
    if (!value?.$array) return value;
    const bytes = new Uint8Array(value.bytes);
    for (let plane = 0; plane < STRIDE; plane++)
      for (let at = plane; at < bytes.length; at += STRIDE)
        bytes[at] = file[next++] + (at < STRIDE ? 0 : bytes[at - STRIDE]);
    const Type: new (buffer: ArrayBuffer) => ArrayBufferView = ARRAY_TYPES[value.$array];
    return new Type(bytes.buffer);
  });
}

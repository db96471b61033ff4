import { isNumberList, replaceWithin } from '../model/collections.ts';
import { ARRAY_TYPES, type CallOutcome, LEAST_PARCELLED_BYTES, type PackedArray } from '../model/protocol/probe.ts';

/** The arguments of a call into a page, as JSON. One large array may go in a parcel, if the page can get that. */
export function pack(args: unknown[], mayParcel: boolean): { text: string; parcel?: Buffer } {
  let parcel: Buffer | undefined;
  const text = JSON.stringify(args, (_, value) => {
    if (!ArrayBuffer.isView(value)) return value;
    const $array = value.constructor.name;
    const bytes = Buffer.from(value.buffer, value.byteOffset, value.byteLength);
    if (!mayParcel || parcel || bytes.length < LEAST_PARCELLED_BYTES)
      return { $array, base64: bytes.toString('base64') };
    parcel = bytes;
    return { $array, from: 0 };
  });
  return { text, parcel };
}

/** Reads one page's answers, in order. */
export class Unpacker {
  private arrays = new Map<PackedArray['id'], ArrayBufferView>();

  /** The large arrays are views of the `parcel`, which must have a buffer of its own. */
  unpack(answer: string, parcel: Buffer): CallOutcome {
    const known = this.arrays;
    this.arrays = new Map();
    return replaceWithin(JSON.parse(answer), (part) => {
      if (isNumberList(part)) return part;
      const { $array, id, base64, from, length } = part as PackedArray;
      if (!$array) return undefined;
      const Type: new (buffer: ArrayBuffer, from?: number, length?: number) => ArrayBufferView = ARRAY_TYPES[$array];
      let array = known.get(id);
      if (base64 !== undefined) array = new Type(new Uint8Array(Buffer.from(base64, 'base64')).buffer);
      else if (from !== undefined) array = new Type(parcel.buffer as ArrayBuffer, from, length);
      if (!array) throw new Error('The page answered out of turn.');
      this.arrays.set(id, array);
      return array;
    });
  }
}

import { ARRAY_TYPES, type CallOutcome, type PackedArray } from '../model/protocol/probe.ts';

/** The arguments of a call into a page, as JSON. */
export const pack = (args: unknown[]): string =>
  JSON.stringify(args, (_, value) => {
    if (!ArrayBuffer.isView(value)) return value;
    const base64 = Buffer.from(value.buffer, value.byteOffset, value.byteLength).toString('base64');
    return { $array: value.constructor.name, base64 };
  });

/** Reads one page's answers, in order. */
export class Unpacker {
  private arrays = new Map<PackedArray['id'], ArrayBufferView>();

  unpack(answer: string, posted: Buffer | undefined): CallOutcome {
    const known = this.arrays;
    this.arrays = new Map();
    return JSON.parse(answer, (_, value: PackedArray | null) => {
      if (!value?.$array) return value;
      const { $array, id, base64, from, to } = value;
      const bytes = (): Buffer =>
        base64 === undefined ? (posted as Buffer).subarray(from, to) : Buffer.from(base64, 'base64');
      const isRepeat = base64 === undefined && to === undefined;
      const array = isRepeat ? known.get(id) : new ARRAY_TYPES[$array](new Uint8Array(bytes()).buffer);
      if (!array) throw new Error('The page answered out of turn.');
      this.arrays.set(id, array);
      return array;
    });
  }
}

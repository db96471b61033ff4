import { MOST_REMEMBERED_BYTES } from '../../renderer/probe.ts';

const wordsOf = ({ buffer, byteOffset, byteLength }: ArrayBufferView): Int32Array =>
  new Int32Array(buffer, byteOffset, byteLength >> 2);

function haveSameWords(a: Int32Array, b: Int32Array): boolean {
  for (let at = 0; at < a.length; at++) if (a[at] !== b[at]) return false;
  return a.length === b.length;
}

/** All that decides a sample's verdict: arrays of 32-bit words, and facts that JSON can hold. */
export interface Readings {
  arrays: ArrayBufferView[];
  facts: string;
}

/** Knows the first sample and the latest. A still scene comes back to the one, and one that has come to rest repeats the other. */
export class Repeats {
  private readonly known: Readings[] = [];

  /** Whether these can only get a verdict that was given before. If not, they become the latest. */
  isRepeat({ arrays, facts }: Readings): boolean {
    const isSame = (earlier: Readings): boolean =>
      earlier.facts === facts &&
      earlier.arrays.length === arrays.length &&
      arrays.every((own, at) => own === earlier.arrays[at] || haveSameWords(wordsOf(own), wordsOf(earlier.arrays[at])));
    if (this.known.some(isSame)) return true;
    const bytes = arrays.reduce((sum, { byteLength }) => sum + byteLength, 0);
    if (bytes <= MOST_REMEMBERED_BYTES) this.known.splice(1, 1, { arrays, facts });
    return false;
  }
}

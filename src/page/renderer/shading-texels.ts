import type { Shading } from './probe.ts';

/** The first word of each texel holds three mantissas of nine bits, and their shared exponent. */
function coloursOf(words: Uint32Array): Float32Array {
  const steps = Float32Array.from({ length: 32 }, (_, exponent) => 2 ** (exponent - 24));
  const colours = new Float32Array((words.length / 4) * 3);
  for (let pixel = 0; pixel < words.length / 4; pixel++) {
    const word = words[pixel * 4];
    for (let channel = 0; channel < 3; channel++)
      colours[pixel * 3 + channel] = ((word >>> (9 * channel)) & 511) * steps[word >>> 27];
  }
  return colours;
}

/** From the texels as rendered, whose other three words are the lookup, and then those of each flip. */
export function shadingOf(texels: Uint32Array[], isToneMapped: boolean): Shading {
  const floats = new Float32Array(texels[0].buffer);
  const lookups = new Float32Array((floats.length / 4) * 3);
  for (let at = 0; at < lookups.length; at++) lookups[at] = floats[at + 1 + Math.floor(at / 3)];
  return { colours: texels.map(coloursOf), lookups, isToneMapped };
}

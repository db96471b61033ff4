/** Linear RGB in one word: three mantissas of nine bits, and their shared exponent. */
const STEPS = Float64Array.from({ length: 32 }, (_, exponent) => 2 ** (exponent - 24));

/** How many values a channel can have. */
export const CHANNEL_CODES = 1 << 14;

export const codeOf = (colour: number, channel: number): number =>
  ((colour >>> 27) << 9) | ((colour >>> (9 * channel)) & 511);

export const linearOf = (code: number): number => (code & 511) * STEPS[code >> 9];

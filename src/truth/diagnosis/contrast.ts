const GAMMA = 2.2;
const LIGHT = Float64Array.from({ length: 256 }, (_, level) => level ** GAMMA);

/**
 * How many of a screen's 255 levels tell two colours apart. The eye weighs a change against all the light that a pixel
 * gives, so a change in a dim channel counts as the same amount of light would in the brightest.
 */
export function levelsBetween(a: Uint8Array, b: Uint8Array, at: number): number {
  let [brightest, change] = [0, 0];
  for (let channel = at; channel < at + 3; channel++) {
    brightest = Math.max(brightest, a[channel], b[channel]);
    change = Math.max(change, Math.abs(LIGHT[a[channel]] - LIGHT[b[channel]]));
  }
  return change && Math.round(brightest - (LIGHT[brightest] - change) ** (1 / GAMMA));
}

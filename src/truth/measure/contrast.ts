import { clamp } from '../../model/clamp.ts';
import { TRUTH } from '../../model/truth-thresholds.ts';

const GAMMA = 2.2;
const LIGHT = Float64Array.from({ length: 256 }, (_, level) => level ** GAMMA);

const brightestAt = (a: Uint8Array, b: Uint8Array, at: number): number =>
  Math.max(a[at], a[at + 1], a[at + 2], b[at], b[at + 1], b[at + 2]);

function changeAt(a: Uint8Array, b: Uint8Array, at: number): number {
  let most = 0;
  for (let own = at; own < at + 3; own++) most = Math.max(most, Math.abs(LIGHT[a[own]] - LIGHT[b[own]]));
  return most;
}

const greyAt = (rgb: Uint8Array, at: number): number =>
  (0.2126 * LIGHT[rgb[at]] + 0.7152 * LIGHT[rgb[at + 1]] + 0.0722 * LIGHT[rgb[at + 2]]) ** (1 / GAMMA);

/**
 * How many of a screen's 255 levels of grey tell two colours apart. A change of hue counts for half. The eye weighs it
 * against all the light that a pixel gives, so in a dim channel it counts as that much light would in the brightest.
 */
export function levelsBetween(a: Uint8Array, b: Uint8Array, at: number): number {
  const brightest = brightestAt(a, b, at);
  const ofHue = (brightest - (LIGHT[brightest] - changeAt(a, b, at)) ** (1 / GAMMA)) / 2;
  return Math.round(Math.max(ofHue, Math.abs(greyAt(a, at) - greyAt(b, at))));
}

/** From 0, for what nobody can see, to 1. Squared, since many errors that can hardly be seen do not add up to one that can. */
export const plainnessOf = (levels: number): number =>
  clamp((levels - TRUTH.faintLevels) / (TRUTH.plainLevels - TRUTH.faintLevels), 0, 1) ** 2;

/** Returns what says whether any channel differs by so many levels, quickly enough to ask of every pixel. */
export function differingBy(levels: number): (a: Uint8Array, b: Uint8Array, at: number) => boolean {
  const leastChanges = LIGHT.map((light, brightest) => light - (brightest - Math.ceil(levels) + 0.5) ** GAMMA);
  return (a, b, at) => changeAt(a, b, at) >= leastChanges[brightestAt(a, b, at)];
}

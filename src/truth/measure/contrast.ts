const GAMMA = 2.2;
const LIGHT = Float64Array.from({ length: 256 }, (_, level) => level ** GAMMA);

const brightestAt = (a: Uint8Array, b: Uint8Array, at: number): number =>
  Math.max(a[at], a[at + 1], a[at + 2], b[at], b[at + 1], b[at + 2]);

const changeAt = (a: Uint8Array, b: Uint8Array, at: number): number =>
  Math.max(
    Math.abs(LIGHT[a[at]] - LIGHT[b[at]]),
    Math.abs(LIGHT[a[at + 1]] - LIGHT[b[at + 1]]),
    Math.abs(LIGHT[a[at + 2]] - LIGHT[b[at + 2]]),
  );

/**
 * How many of a screen's 255 levels tell two colours apart. The eye weighs a change against all the light that a pixel
 * gives, so a change in a dim channel counts as the same amount of light would in the brightest.
 */
export function levelsBetween(a: Uint8Array, b: Uint8Array, at: number): number {
  const brightest = brightestAt(a, b, at);
  const change = changeAt(a, b, at);
  return change && Math.round(brightest - (LIGHT[brightest] - change) ** (1 / GAMMA));
}

/** Returns what says whether `levelsBetween` reaches so many levels, quickly enough to ask of every pixel. */
export function differingBy(levels: number): (a: Uint8Array, b: Uint8Array, at: number) => boolean {
  const leastChanges = LIGHT.map((light, brightest) => light - (brightest - Math.ceil(levels) + 0.5) ** GAMMA);
  return (a, b, at) => {
    const least = leastChanges[brightestAt(a, b, at)];
    for (let own = at; own < at + 3; own++) if (Math.abs(LIGHT[a[own]] - LIGHT[b[own]]) >= least) return true;
    return false;
  };
}

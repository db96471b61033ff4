export function stream(seed: number): () => number {
  let state = seed | 0;
  return () => {
    state = (state + 0x9e3779b9) | 0;
    let mixed = Math.imul(state ^ (state >>> 16), 0x21f0aaad);
    mixed = Math.imul(mixed ^ (mixed >>> 15), 0x735a2d97);
    return ((mixed ^ (mixed >>> 15)) >>> 0) / 2 ** 32;
  };
}

const streams = { scene: stream(0), renderer: stream(0) };
let current: keyof typeof streams = 'renderer';
let draws = 0;

export const randomDraws = (): number => draws;

export function installRandom(seed: number): void {
  streams.scene = stream(seed);
  streams.renderer = stream(Math.imul(seed + 1, 0x85ebca6b));
  Math.random = () => {
    draws++;
    return streams[current]();
  };
}

/**
 * three spends random numbers on its ids, and how many depends on the topology. The scene's own code draws from a
 * stream of its own, so that every topology gets the same scene.
 */
export function drawRandomFrom(name: keyof typeof streams): void {
  current = name;
}

/** Park and Miller's generator: numbers from 0 to 1 that a seed repeats. */
export function seeded(seed) {
  let state = Number(seed);
  return () => {
    state = (state * 48271 + 1) % 2147483647;
    return state / 2147483647;
  };
}

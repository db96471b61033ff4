export const USUAL_MS = 10;
export const SPREAD = 0.3;

export function normalStream(seed) {
  let state = seed;
  const uniform = () => {
    state = (state * 48271) % 2147483647;
    return state / 2147483647;
  };
  return () => Math.sqrt(-2 * Math.log(uniform())) * Math.cos(2 * Math.PI * uniform());
}

export const milliseconds = (normal) => USUAL_MS * Math.exp(SPREAD * normal);

/** Log-normal frame times, each correlated with the last. */
export function frameTimes(normal, length, correlation) {
  let level = normal();
  return Array.from({ length }, () => {
    level = correlation * level + Math.sqrt(1 - correlation ** 2) * normal();
    return milliseconds(level);
  });
}

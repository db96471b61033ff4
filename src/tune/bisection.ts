export type Range = [least: number, most: number];

/**
 * Halves a range of factors evenly in their logarithm, so that the first good one lies well inside what is good.
 * Set `wantsMore` on a step to go on in the upper half.
 */
export function* bisection([least, most]: Range, steps: number): Generator<{ factor: number; wantsMore?: boolean }> {
  for (let count = 0; count < steps; count++) {
    const step = { factor: Math.sqrt(least * most), wantsMore: false };
    yield step;
    [least, most] = step.wantsMore ? [step.factor, most] : [least, step.factor];
  }
}

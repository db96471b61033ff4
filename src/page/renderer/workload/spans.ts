/** Milliseconds on the GPU's clock, from an origin that one frame's spans share. */
export type Span = [beginMs: number, endMs: number];

/** The time that at least one of the spans covers. Passes overlap on a real GPU, and it idles between submissions. */
export function coveredMs(spans: Span[]): number {
  let total = 0;
  let reachedMs = Number.NEGATIVE_INFINITY;
  for (const [beginMs, endMs] of spans.toSorted((a, b) => a[0] - b[0])) {
    total += Math.max(0, endMs - Math.max(beginMs, reachedMs));
    reachedMs = Math.max(reachedMs, endMs);
  }
  return total;
}

import { derivedQuantity, type Quantities, type Quantity } from '../../model/result/quantity.ts';
import type { CaseReport } from '../../model/result/report.ts';
import { threshold } from '../../model/thresholds.ts';
import { estimatedTimes, onOtherGpus } from './estimate.ts';

export const COST_METRIC = 'compare.cost';

const TRIANGLES_PER_DRAW = threshold('compare.trianglesPerDraw');
const TIE_SHARE = threshold('compare.tieShare');
export const TIE_MS = threshold('compare.tieTime');
export const MIN_REUSE = threshold('compare.minReuse');

/** Of the mean frame: a median would hide a cache that pays for its cheap frames with a few dear ones. */
function frameTime({ 'frame.cpu.mean': cpu, 'frame.gpu.mean': gpu }: Quantities): Quantity | null {
  if (typeof cpu?.value !== 'number' || typeof gpu?.value !== 'number') return null;
  const source = "the mean frame's CPU and GPU times overlap, so the slower sets the pace";
  const inputs = { cpu: cpu.value, gpu: gpu.value };
  const largerEnd = (end: 0 | 1): number | null => {
    const ends = [cpu, gpu].map(({ value, interval }) => (interval ? interval[end] : value));
    return ends.every((each) => each !== null) ? Math.max(...ends) : null;
  };
  return {
    ...derivedQuantity(Math.max(cpu.value, gpu.value), 'ms', source, 'max(cpu, gpu)', inputs),
    interval: [largerEnd(0), largerEnd(1)],
  };
}

/** Shadow and contact draws in the mean frame, with triangles counted as draws. */
export function submittedWork(numbers: Quantities): number | null {
  const [draws, triangles] = ['draws', 'triangles'].map((count) => {
    const [shadow, contact] = ['shadow', 'contact'].map((scope) => numbers[`${scope}.${count}.mean`]?.value);
    return typeof shadow === 'number' && typeof contact === 'number' ? shadow + contact : null;
  });
  return draws === null || triangles === null ? null : draws + triangles / TRIANGLES_PER_DRAW;
}

/** What each case costs, all on one scale: frame time as measured on a real GPU that has timestamps, else as estimated. */
export function costsOf(cases: Pick<CaseReport, 'numbers' | 'environment'>[]): (Quantity | null)[] {
  const estimates = estimatedTimes(cases);
  const times = cases.map(({ numbers, environment }) =>
    environment?.adapter.type === 'hardware' ? frameTime(numbers) : null,
  );
  return times.some(Boolean) && estimates.every((cost, index) => !cost || times[index]) ? times : estimates;
}

const saves = (ms: number, otherMs: number): boolean => otherMs - ms > Math.max(TIE_SHARE * otherMs, TIE_MS);

/** Whether, by their estimates, a slower or a faster GPU would make `a` cheaper than `b` by enough to matter. */
export function cheaperOnSomeGpu(a: Quantity, b: Quantity): boolean {
  const others = onOtherGpus(b);
  return onOtherGpus(a).some((ms, gpu) => saves(ms, others[gpu]));
}

/** Whether `a` is cheaper than `b` by enough to matter, and beyond the doubt of either measurement or estimate. */
export function clearlyCheaper(a: Quantity, b: Quantity): boolean {
  if (a.value === null || b.value === null) return false;
  const apart =
    (a.interval ? (a.interval[1] ?? Infinity) : a.value) < (b.interval ? (b.interval[0] ?? -Infinity) : b.value);
  return apart && saves(a.value, b.value) && !cheaperOnSomeGpu(b, a);
}

import { derivedQuantity, type Quantities, type Quantity } from '../../model/result/quantity.ts';
import type { CaseReport } from '../../model/result/report.ts';
import { threshold } from '../../model/thresholds.ts';

export const COST_METRIC = 'compare.cost';

const TRIANGLES_PER_DRAW = threshold('compare.trianglesPerDraw');
const TIE_SHARE = threshold('compare.tieShare');
const TIE_DRAWS = threshold('compare.tieDraws');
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

export function submittedWork(numbers: Quantities): Quantity | null {
  const [draws, triangles] = ['draws', 'triangles'].map((count) => {
    const [shadow, contact] = ['shadow', 'contact'].map((scope) => numbers[`${scope}.${count}.mean`]?.value);
    return typeof shadow === 'number' && typeof contact === 'number' ? shadow + contact : null;
  });
  if (draws === null || triangles === null) return null;
  const inputs = { draws, triangles, trianglesPerDraw: TRIANGLES_PER_DRAW };
  const source = 'shadow and contact draws, with triangles counted as draws; it holds on any card';
  return derivedQuantity(
    draws + triangles / TRIANGLES_PER_DRAW,
    'draws/frame',
    source,
    'draws + triangles / trianglesPerDraw',
    inputs,
  );
}

/** What each case costs, all on one scale: frame time on a real GPU that has timestamps, else submitted work. */
export function costsOf(cases: Pick<CaseReport, 'numbers' | 'environment'>[]): (Quantity | null)[] {
  const work = cases.map(({ numbers }) => submittedWork(numbers));
  const times = cases.map(({ numbers, environment }) =>
    environment?.adapter.type === 'hardware' ? frameTime(numbers) : null,
  );
  return times.some(Boolean) && work.every((cost, index) => !cost || times[index]) ? times : work;
}

/** Whether `a` is cheaper than `b` by enough to matter, and beyond the doubt of either measurement. */
export function clearlyCheaper(a: Quantity, b: Quantity): boolean {
  if (a.value === null || b.value === null) return false;
  const saving = b.value - a.value;
  const apart =
    (a.interval ? (a.interval[1] ?? Infinity) : a.value) < (b.interval ? (b.interval[0] ?? -Infinity) : b.value);
  return apart && saving > TIE_SHARE * b.value && saving > (a.unit === 'ms' ? TIE_MS : TIE_DRAWS);
}

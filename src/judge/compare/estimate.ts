import { derivedQuantity, type Quantity } from '../../model/result/quantity.ts';
import type { CaseReport } from '../../model/result/report.ts';
import { threshold } from '../../model/thresholds.ts';

type Counted = Pick<CaseReport, 'numbers' | 'environment'>;

const BILLION = 1e9;

/** The counts that cost time, and the reference machine's time for one of each. */
const CPU_MS = {
  'frame.draws.mean': threshold('compare.drawTime'),
  'frame.passes.mean': threshold('compare.passTime'),
};
const CASTER_MS = {
  'frame.triangles.mean': threshold('compare.triangleTime') / BILLION,
  'shadow.fragments': threshold('compare.fragmentTime') / BILLION,
};
const RECEIVER_MS = {
  'shadow.receiverOps': threshold('compare.operationTime') / BILLION,
  'shadow.filterOps': threshold('compare.readTime') / BILLION,
};
const PIXEL_MS = threshold('compare.pixelTime') / BILLION;

const valueIn = ({ numbers }: Counted, metric: string): number | null => numbers[metric]?.value ?? null;

/**
 * Each case's frame time on the reference machine, from counts that are the same on any adapter. A count that one of
 * the cases lacks is left out for all of them.
 */
export function estimatedTimes(cases: Counted[]): (Quantity | null)[] {
  const traced = cases.filter((each) => valueIn(each, 'frame.draws.mean') !== null);
  const lacking = Object.keys({ ...CPU_MS, ...CASTER_MS, ...RECEIVER_MS }).filter((metric) =>
    traced.some((each) => valueIn(each, metric) === null),
  );
  return cases.map((each) => {
    if (!traced.includes(each)) return null;
    const timeOf = (prices: Record<string, number>): number =>
      Object.entries(prices)
        .filter(([metric]) => !lacking.includes(metric))
        .reduce((sum, [metric, ms]) => sum + ms * (valueIn(each, metric) ?? 0), 0);
    const { width = 1, height = 1, dpr = 1 } = each.environment ?? {};
    const drawnPixels = width * height * dpr ** 2;
    const pixels = Math.max(drawnPixels, threshold('compare.leastPixels'));
    const receivers = pixels * (PIXEL_MS + timeOf(RECEIVER_MS) / drawnPixels);
    const inputs = { cpu: timeOf(CPU_MS), casters: timeOf(CASTER_MS), receivers };
    const source = [
      'a frame on the reference machine, at 1080p or more, estimated from draws, triangles and the work of each pixel',
      ...(lacking.length > 0 ? [`not counted, and so left out: ${lacking.join(', ')}`] : []),
    ].join('; ');
    const value = Math.max(inputs.cpu, inputs.casters + inputs.receivers);
    return derivedQuantity(value, 'ms', source, 'max(cpu, casters + receivers)', inputs);
  });
}

/** An estimate on a slow GPU and on a fast one. A measured time holds for its own machine alone, and has none. */
export function onOtherGpus({ inputs: { cpu = 0, casters = 0, receivers } = {} }: Quantity): number[] {
  if (receivers === undefined) return [];
  const slownesses = [threshold('compare.slowestGpu'), threshold('compare.fastestGpu')];
  return slownesses.map((slowness) => Math.max(cpu, slowness * (casters + receivers)));
}

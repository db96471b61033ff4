import type { Finding } from '../../model/result/finding.ts';
import type { KnownFault } from '../../model/result/known-fault.ts';
import { threshold } from '../../model/thresholds.ts';

const GROWTH = threshold('known.growth');
/** An object without a name is named after its shape and its number, and in version 0.1's evidence after its place. */
const PLACE = / #\d+| at \([-+\de.]+, [-+\de.]+, [-+\de.]+\)/g;

type Named = Pick<Finding, 'rule' | 'light' | 'object'>;

export const faultKey = ({ rule, light, object }: Named): string => JSON.stringify([rule, light, object]);

export const sizeOf = ({ size }: Finding | KnownFault): number =>
  typeof size === 'number' ? size : (size?.value ?? 1);

/** Whether a fault of size `now` is clearly larger than one of size `was`. A count has no noise. */
export const isLarger = (now: number, was: number, unit = 'count'): boolean =>
  now > was * (unit === 'count' ? 1 : GROWTH);

/** An object that is added can take the number of another, so a name alone does not prove it the same. */
const isAlike = (fault: Finding, earlier: Finding | KnownFault): boolean =>
  !isLarger(sizeOf(fault), sizeOf(earlier), fault.size?.unit) &&
  !isLarger(sizeOf(earlier), sizeOf(fault), fault.size?.unit);

/** Finds the earlier self of each fault: by its names, and else, largest to largest, by its names without their numbers. */
export function matchFaults<Earlier extends Finding | KnownFault>(
  faults: Finding[],
  earlier: Earlier[],
): Map<Finding, Earlier> {
  const largestFirst = <Each extends Finding | KnownFault>(all: Each[]): Each[] =>
    all.toSorted((a, b) => sizeOf(b) - sizeOf(a));
  const [matches, taken] = [new Map<Finding, Earlier>(), new Set<Earlier>()];
  for (const keyOf of [faultKey, (fault: Named) => faultKey(fault).replace(PLACE, '')]) {
    const waiting = new Map<string, Earlier[]>();
    for (const each of largestFirst(earlier))
      if (!taken.has(each)) waiting.set(keyOf(each), [...(waiting.get(keyOf(each)) ?? []), each]);
    for (const fault of largestFirst(faults)) {
      const queue = waiting.get(keyOf(fault)) ?? [];
      const [match] = queue;
      if (!match || matches.has(fault) || (keyOf === faultKey && !isAlike(fault, match))) continue;
      queue.shift();
      matches.set(fault, match);
      taken.add(match);
    }
  }
  return matches;
}

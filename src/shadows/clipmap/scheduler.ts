import { correction, type Job, type MapPlan, type Residency, strips } from '../core/map-plan.ts';
import { contains, hull, type Rect } from '../core/rect.ts';

export interface Budget {
  correctionDraws: number;
  prefetchDraws: number;
  maxAge: number;
}

export type Cost = (level: number, region: Rect) => number;

/** One page-wide strip towards the window, on the side where receivers are nearest to running out. */
function nextStrip(resident: Rect, { window, needed }: Residency, pageTexels: number): Rect | undefined {
  const { x0, y0, x1, y1 } = resident;
  const sides: [Rect, number][] = [
    [{ ...resident, x0: x0 - pageTexels, x1: x0 }, needed.x0 - x0],
    [{ ...resident, x0: x1, x1: x1 + pageTexels }, x1 - needed.x1],
    [{ ...resident, y0: y0 - pageTexels, y1: y0 }, needed.y0 - y0],
    [{ ...resident, y0: y1, y1: y1 + pageTexels }, y1 - needed.y1],
  ];
  return sides.filter(([strip]) => contains(window, strip)).sort((a, b) => a[1] - b[1])[0]?.[0];
}

/**
 * Decides one update; `levels` is finest first. A level with no plan has to wait.
 *
 * Corrections come first and have their own budget, which the coarsest level is exempt from, since receivers of
 * the others fall through to it. Prefetch fills the rest of each window, oldest level first.
 */
export function schedule(levels: Residency[], cost: Cost, budget: Budget, pageTexels: number): (MapPlan | null)[] {
  let correctionLeft = budget.correctionDraws;
  const plans = levels.map((level, index) => {
    const plan = correction(level);
    if (index === levels.length - 1) return plan;
    const draws = plan.jobs.reduce((sum, job) => sum + cost(index, job.region), 0);
    if (draws > Math.max(correctionLeft, 0) && level.age < budget.maxAge) return null;
    correctionLeft -= draws;
    return plan;
  });

  let prefetchLeft = budget.prefetchDraws;
  for (const [index, level] of [...levels.entries()].sort((a, b) => b[1].age - a[1].age)) {
    const plan = plans[index];
    if (!plan || contains(plan.resident, level.window)) continue;
    if (prefetchLeft <= 0 && level.age < budget.maxAge) continue;
    const rest = strips(plan.resident, level.window);
    const restDraws = rest.reduce((sum, strip) => sum + cost(index, strip), 0);
    if (restDraws <= prefetchLeft) {
      prefetchLeft -= restDraws;
      if (plan.jobs[0]?.kind === 'rebuild') plan.jobs[0].region = level.window;
      else plan.jobs.push(...rest.map((region): Job => ({ region, kind: 'prefetch' })));
      plan.resident = level.window;
      continue;
    }
    const strip = nextStrip(plan.resident, level, pageTexels) as Rect;
    const draws = cost(index, strip);
    // A strip cannot be split, so an untouched budget admits one of any size.
    const untouched = prefetchLeft === budget.prefetchDraws && prefetchLeft > 0;
    if (draws > prefetchLeft && !untouched && level.age < budget.maxAge) continue;
    prefetchLeft -= draws;
    plan.jobs.push({ region: strip, kind: 'prefetch' });
    plan.resident = hull(plan.resident, strip);
  }
  return plans;
}

import type { Cause } from '../../model/evidence/truth.ts';
import { threshold } from '../../model/thresholds.ts';
import { litSideOf } from '../rays/hit.ts';
import { BLOCKED, type Comparison } from './comparison.ts';
import type { ShadowError } from './errors.ts';

const LEAST_KEPT = threshold('truth.keptLace');
const SYMPTOMS: Cause[] = ['missing/face', 'parity/alpha'];

/** Whether the ray passes in and out of a cut-out shell, of which a map holds one wall. */
function crossesShell({ rays }: Comparison, { suspect: { ray, isFalselyLit }, cause, caster }: ShadowError): boolean {
  if (!isFalselyLit || !SYMPTOMS.includes(cause)) return false;
  const walls = rays.tracer
    .crossings(ray)
    .filter(({ draw }) => draw.object === caster && draw.cutOut === 'alpha' && draw.shadowSide !== 'both');
  const fronts = walls.filter((hit) => litSideOf(hit, ray.direction) === 'front');
  return fronts.length > 0 && fronts.length < walls.length;
}

/**
 * A closed mesh with holes in it, such as one that dissolves, casts the lace of one wall where rays meet two. Nobody can
 * tell one lace from another, so that is no fault while most of its shadow is there.
 */
export function withoutLace(comparison: Comparison, errors: ShadowError[]): ShadowError[] {
  const { truth, seen, rays, sample } = comparison;
  const suspected = new Set(errors.filter((error) => crossesShell(comparison, error)));
  const shadows = new Map([...suspected].map(({ caster }) => [caster, { area: 0, kept: 0 }]));
  for (let pixel = 0; shadows.size > 0 && pixel < truth.length; pixel++) {
    const shadow = truth[pixel] === BLOCKED && shadows.get(sample.geometry.draws[rays.drawIndexAt(pixel)].object);
    if (!shadow) continue;
    shadow.area++;
    shadow.kept += 1 - seen[pixel];
  }
  return errors.filter((error) => {
    const shadow = suspected.has(error) && shadows.get(error.caster);
    return !shadow || shadow.kept < LEAST_KEPT * shadow.area;
  });
}

import type { Triple } from '../config/plan.ts';
import type { AffectedRegion, Preparation } from '../evidence/presentation-records.ts';
import { dot, transformed } from './vector.ts';

export const viewNameOf = ({ targetId, viewId }: { targetId: string; viewId: string }): string =>
  `${targetId}/${viewId}`;

export const regionsOf = ({ reactivePublications }: Preparation): AffectedRegion[] =>
  reactivePublications.map(({ affectedRegion }) => affectedRegion);

export const isFullFrame = (regions: AffectedRegion[]): boolean => regions.some(({ kind }) => kind === 'full-frame');

/** The margin follows the camera, so `marginPoint` differs from `point` where another camera chose the filter. */
export function regionHolds(region: AffectedRegion, point: Triple, marginPoint = point): boolean {
  if (region.kind === 'full-frame') return true;
  const [x, y, z] = transformed(region.renderToLight, point);
  const { leastMetres, plane } = region.margin;
  const margin = Math.max(leastMetres, dot(plane as Triple, marginPoint) + plane[3]);
  return region.prisms.some(({ x0, y0, x1, y1, near }) => Math.max(x0 - x, x - x1, y0 - y, y - y1, near - z) <= margin);
}

/** A record may name a light with or without the `#id` that tells it from a namesake. */
export const namesLight = (shadowOwner: string, light: string): boolean =>
  shadowOwner === light || shadowOwner === light.replace(/#\d+$/, '');

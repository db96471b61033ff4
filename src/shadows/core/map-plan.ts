import { area, hull, intersection, overlaps, type Rect } from './rect.ts';

/** A map's state, in texels of its grid. */
export interface Residency {
  /** Desired: a whole map's worth, around the view. */
  window: Rect;
  /** The part of the window that receivers can sample now. */
  needed: Rect;
  /** What has been drawn and not overwritten. */
  resident: Rect | null;
  /** Parts of it whose content has changed since. While there are any, the map is invalid. */
  dirty: Rect[];
  /** Updates for which the map has been owed work and got none. */
  age: number;
}

export interface Job {
  region: Rect;
  kind: 'rebuild' | 'repair' | 'expose' | 'prefetch';
}

/** Once its jobs are drawn, a map has `resident` and nothing dirty. */
export interface MapPlan {
  jobs: Job[];
  resident: Rect;
}

/** The strips that grow `inner` to `outer`, in an order that leaves a rectangle after each. */
export function strips(inner: Rect, outer: Rect): Rect[] {
  return [
    { ...inner, x0: outer.x0, x1: inner.x0 },
    { ...inner, x0: inner.x1, x1: outer.x1 },
    { ...outer, y1: inner.y0 },
    { ...outer, y0: inner.y1 },
  ].filter((strip) => area(strip) > 0);
}

/** The least work after which every needed texel is resident and right. */
export function correction({ window, needed, resident, dirty }: Residency): MapPlan {
  const kept = intersection(resident, window);
  if (!kept || !overlaps(kept, needed)) return { jobs: [{ region: needed, kind: 'rebuild' }], resident: needed };
  const grown = hull(kept, needed);
  const repairs = dirty.flatMap((rect) => intersection(rect, kept) ?? []);
  const jobs = [
    ...repairs.map((region): Job => ({ region, kind: 'repair' })),
    ...strips(kept, grown).map((region): Job => ({ region, kind: 'expose' })),
  ];
  return { jobs, resident: grown };
}

/**
 * The tile `first` is stored as it is, and the rest of an endless grid wraps around onto it. Splits a region where it
 * wraps: each piece lies in one tile, a whole map's worth of the grid.
 */
export function splitAtWrap(region: Rect, first: Rect): { piece: Rect; tile: Rect }[] {
  const [width, height] = [first.x1 - first.x0, first.y1 - first.y0];
  const pieces = [];
  for (let y0 = first.y0 + Math.floor((region.y0 - first.y0) / height) * height; y0 < region.y1; y0 += height) {
    for (let x0 = first.x0 + Math.floor((region.x0 - first.x0) / width) * width; x0 < region.x1; x0 += width) {
      const tile = { x0, y0, x1: x0 + width, y1: y0 + height };
      pieces.push({ piece: intersection(region, tile) as Rect, tile });
    }
  }
  return pieces;
}

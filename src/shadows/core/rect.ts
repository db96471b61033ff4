/** A half-open rectangle, in texels or in metres as its holder's name says. */
export interface Rect {
  x0: number;
  y0: number;
  x1: number;
  y1: number;
}

export const area = (rect: Rect | null): number => (rect ? (rect.x1 - rect.x0) * (rect.y1 - rect.y0) : 0);

export const overlaps = (a: Rect, b: Rect): boolean => a.x0 < b.x1 && b.x0 < a.x1 && a.y0 < b.y1 && b.y0 < a.y1;

export const contains = (outer: Rect | null, inner: Rect): boolean =>
  outer !== null && outer.x0 <= inner.x0 && outer.y0 <= inner.y0 && outer.x1 >= inner.x1 && outer.y1 >= inner.y1;

export const sameRect = (a: Rect | null, b: Rect | null): boolean =>
  a === null || b === null ? a === b : contains(a, b) && contains(b, a);

export function intersection(a: Rect | null, b: Rect | null): Rect | null {
  if (a === null || b === null || !overlaps(a, b)) return null;
  return { x0: Math.max(a.x0, b.x0), y0: Math.max(a.y0, b.y0), x1: Math.min(a.x1, b.x1), y1: Math.min(a.y1, b.y1) };
}

/** The smallest rectangle around both. */
export function hull(a: Rect, b: Rect): Rect {
  return { x0: Math.min(a.x0, b.x0), y0: Math.min(a.y0, b.y0), x1: Math.max(a.x1, b.x1), y1: Math.max(a.y1, b.y1) };
}

export function inflate({ x0, y0, x1, y1 }: Rect, by: number): Rect {
  return { x0: x0 - by, y0: y0 - by, x1: x1 + by, y1: y1 + by };
}

export function scale({ x0, y0, x1, y1 }: Rect, by: number): Rect {
  return { x0: x0 * by, y0: y0 * by, x1: x1 * by, y1: y1 * by };
}

export function translate({ x0, y0, x1, y1 }: Rect, x: number, y: number): Rect {
  return { x0: x0 + x, y0: y0 + y, x1: x1 + x, y1: y1 + y };
}

/** Adds `rect` to a set of at most `limit` disjoint rectangles that covers everything ever added. */
export function coalesce(rects: readonly Rect[], rect: Rect, limit: number): Rect[] {
  const waste = (other: Rect): number => area(hull(other, rect)) - area(other);
  const partner =
    rects.find((other) => overlaps(other, rect)) ??
    (rects.length < limit ? undefined : rects.reduce((best, other) => (waste(other) < waste(best) ? other : best)));
  if (!partner) return [...rects, rect];
  return coalesce(
    rects.filter((other) => other !== partner),
    hull(partner, rect),
    limit,
  );
}

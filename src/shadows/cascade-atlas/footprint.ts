import { filterSupportTexels } from '../core/filter.ts';
import { contains, inflate, type Rect } from '../core/rect.ts';
import { coveringTexels, snap, steadySize } from '../core/snapping.ts';
import type { ViewSlice } from '../core/view-slice.ts';

/** The square of light space that a cascade covers. */
export interface Footprint {
  texelMetres: number;
  /** On the grid of that texel, counted from the light basis's anchor. */
  region: Rect;
}

/** Wide kernels read one texel of each block of 2, 3 or 4. A move by this many keeps the blocks where they were. */
export const SNAP_TEXELS = 12;

/** The widest kernel whose blocks divide `SNAP_TEXELS`; less where its border would eat a small map. */
export const kernelRadiusTexels = (authored: number, mapSize: number): number =>
  Math.max(Math.min(authored, 12, mapSize / 16), 0.5);

/** Kept free around the receivers, so that no tap leaves its map. Radii up to 3 share one, and so one texel size. */
export const borderTexels = (radiusTexels: number): number =>
  Math.ceil(filterSupportTexels(Math.max(radiusTexels, 3))) + 2;

/**
 * The texel size comes from the slice's bounding sphere, which no camera pose changes. The square stays where it is
 * for as long as it holds the slice itself, and is then centred again.
 */
export function fitFootprint(current: Footprint | null, slice: ViewSlice, size: number, border: number): Footprint {
  const texelMetres = steadySize(
    (2 * slice.radiusMetres) / (size - 2 * (border + 1) - SNAP_TEXELS),
    current?.texelMetres,
  );
  const needed = inflate(coveringTexels(slice.bounds, texelMetres), border);
  if (current?.texelMetres === texelMetres && contains(current.region, needed)) return current;
  const corner = (centreMetres: number): number => snap(centreMetres / texelMetres - size / 2, SNAP_TEXELS);
  const [x0, y0] = [corner(slice.centreLight.x), corner(slice.centreLight.y)];
  return { texelMetres, region: { x0, y0, x1: x0 + size, y1: y0 + size } };
}

import type { Camera } from 'three/webgpu';
import type { LightBasis, LightBounds } from '../core/light-basis.ts';
import { inflate, intersection, type Rect } from '../core/rect.ts';
import { coveringTexels, type DepthRange, snap, steadySize } from '../core/snapping.ts';
import { sliceInView, type ViewSlice, viewSlice } from '../core/view-slice.ts';
import { type ClipmapSettings, type MapGrid, mapGrid, refuse } from './options.ts';

/** What one camera asks of one level. */
interface LevelLayout {
  basis: LightBasis;
  /** Receivers use the level at least up to this view depth. */
  reachMetres: number;
  texelMetres: number;
  /** Where the window would ideally be centred, in texels from the anchor. */
  centreTexels: [number, number];
  /** The pages that the level's receivers can sample. */
  needed: Rect;
  receiverDepth: DepthRange;
}

/** In perspective the levels' spheres are one shape, scaled about the camera, so a shader can find a point's smallest. */
export const servesSpheres = (camera: Camera): boolean => camera.projectionMatrix.elements[15] === 0;

/** The sphere of a level that reaches 1: its centre in view space, and how far its squared radius exceeds that. */
export function unitSphere(camera: Camera): number[] {
  if (!servesSpheres(camera)) return [];
  const { centre, radius } = sliceInView(camera, 0, 1);
  return [...centre, Math.max(radius ** 2 - centre.lengthSq(), 0)];
}

/** Bounds of the part of the frustum that lies in a slice's sphere. */
function withinSphere(camera: Camera, basis: LightBasis, slice: ViewSlice, far: number): LightBounds {
  const { centreLight: centre, radiusMetres: radius } = slice;
  const { bounds } = viewSlice(camera, basis, 0, Math.min(slice.deepestMetres, far));
  const square = inflate({ x0: centre.x, y0: centre.y, x1: centre.x, y1: centre.y }, radius);
  const [near, beyond] = [Math.max(bounds.near, centre.z - radius), Math.min(bounds.far, centre.z + radius)];
  return { ...(intersection(bounds, square) ?? bounds), near, far: beyond };
}

/**
 * Level k holds the bounding sphere of the frustum up to its reach, and the last level reaches the shadow distance.
 * Each slice starts at the camera, so a level serves all the receivers of the finer ones, and the sphere's
 * size does not depend on where the camera looks. In perspective a level serves its whole sphere, which in the
 * middle of the picture goes up to twice as deep as the slice.
 */
export function layOut(
  camera: Camera,
  bases: LightBasis[],
  settings: ClipmapSettings,
  grid: MapGrid,
  current: ({ texelMetres: number } | null)[] = [],
): LevelLayout[] {
  const { near = 0, far = Infinity } = camera as { near?: number; far?: number };
  const fadedOut = settings.distance / (1 - settings.fade);
  const usableTexels = grid.size - 2 * (grid.pageTexels + grid.borderTexels);
  return bases.map((basis, level) => {
    const isLast = level === settings.levels - 1;
    const reachMetres = isLast ? fadedOut : Math.min(settings.distance, far) / 2 ** (settings.levels - 1 - level);
    const slice = viewSlice(camera, basis, Math.min(near, 0), Math.min(reachMetres, far));
    const texelMetres = steadySize((2 * slice.radiusMetres) / usableTexels, current[level]?.texelMetres);
    const served = isLast || !servesSpheres(camera) ? slice.bounds : withinSphere(camera, basis, slice, far);
    return {
      basis,
      reachMetres,
      texelMetres,
      centreTexels: [slice.centreLight.x / texelMetres, slice.centreLight.y / texelMetres],
      needed: coveringTexels(inflate(served, grid.borderTexels * texelMetres), texelMetres, grid.pageTexels),
      receiverDepth: served,
    };
  });
}

/** A softness in metres needs a border that depends on the finest texel, which depends on the border. */
export function layOutSoftly(
  camera: Camera,
  bases: LightBasis[],
  settings: ClipmapSettings,
  size: number,
  current: ({ texelMetres: number } | null)[],
): { grid: MapGrid; levels: LevelLayout[] } {
  for (let radiusTexels = settings.radius ?? 0; ; ) {
    const grid = mapGrid(size, radiusTexels);
    const levels = layOut(camera, bases, settings, grid, current);
    const { texelMetres, centreTexels } = levels[0];
    if (!Number.isFinite(texelMetres + centreTexels[0] + centreTexels[1])) {
      refuse('the matrices of the camera or the light are not finite.');
    }
    // How fine that texel is depends on the player's screen, so a softness too wide for it is narrowed there.
    radiusTexels = Math.min((settings.softness ?? 0) / texelMetres, Math.floor(size / 8));
    if (radiusTexels <= grid.maxRadiusTexels) return { grid, levels };
  }
}

/** The window stays put until the centre is a page away, so a camera that trembles at a page's edge draws nothing. */
export function followWindow(current: Rect | null, [x, y]: [number, number], grid: MapGrid): Rect {
  const half = grid.size / 2;
  const follow = (corner: number | undefined, centre: number): number =>
    corner !== undefined && Math.abs(corner + half - centre) < grid.pageTexels
      ? corner
      : snap(centre, grid.pageTexels) - half;
  const [x0, y0] = [follow(current?.x0, x), follow(current?.y0, y)];
  return { x0, y0, x1: x0 + grid.size, y1: y0 + grid.size };
}

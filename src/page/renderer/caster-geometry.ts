import type { SurfaceData } from '../../model/geometry/surface.ts';
import { type Matrix, rotated } from '../../model/geometry/vector.ts';
import { PageProblem } from '../runtime/page-problem.ts';

const MAX_TRIANGLES = 8_000_000;

/** The vertices and instances that a draw reaches, and its triangles' corners counted from `firstVertex`. */
export interface DrawRange {
  firstVertex: number;
  vertexCount: number;
  firstInstance: number;
  instanceCount: number;
  corners: Uint32Array;
}

export type Reach = Pick<DrawRange, 'firstVertex' | 'vertexCount' | 'corners'>;

export function indexedReach(indices: Uint8Array | Uint16Array | Uint32Array, baseVertex: number): Reach {
  let [least, most] = [indices[0] ?? 0, -1];
  for (const index of indices) {
    least = Math.min(least, index);
    most = Math.max(most, index);
  }
  const corners = Uint32Array.from(
    indices.subarray(0, indices.length - (indices.length % 3)),
    (index) => index - least,
  );
  return { firstVertex: least + baseVertex, vertexCount: most - least + 1, corners };
}

export function plainReach(firstVertex: number, vertexCount: number): Reach {
  return {
    firstVertex,
    vertexCount,
    corners: Uint32Array.from({ length: vertexCount - (vertexCount % 3) }, (_, at) => at),
  };
}

/** A draw whose vertices, instance by instance, are the points from `firstPoint` on. */
export type PlacedRange = DrawRange & { firstPoint: number };

/** The casters exactly as the visible pass's shaders shape them: skinned, morphed, instanced, displaced and cut out. */
export interface CasterVertices {
  placed: PlacedRange[];
  /** Four floats for each point. */
  clips: Float32Array;
  /** Asks the fragment shaders about points on their triangles. Questions about one draw should lie together. */
  opacities(questions: Uint32Array): Promise<Float32Array>;
  dispose(): void;
}

export const pointsOf = (ranges: DrawRange[]): number =>
  ranges.reduce((sum, { vertexCount, instanceCount }) => sum + vertexCount * instanceCount, 0);

const cornersOf = (ranges: DrawRange[]): number =>
  ranges.reduce((sum, { corners, instanceCount }) => sum + corners.length * instanceCount, 0);

const tooLarge = (what: string): PageProblem =>
  new PageProblem(
    'unobservable',
    `The casters have ${what}, more than can be traced at once.`,
    'Check a smaller part of the scene, or leave out `truth` with --check.',
  );

/** `fitsDevice` says whether the probe has room for what it must keep of them. */
export function placeRanges<Range extends DrawRange>(ranges: Range[], fitsDevice: boolean): (Range & PlacedRange)[] {
  if (!fitsDevice) throw tooLarge(`${pointsOf(ranges)} vertices`);
  let points = 0;
  return ranges.map((range) => {
    const firstPoint = points;
    points += pointsOf([range]);
    return { ...range, firstPoint };
  });
}

function worldOffsets(clips: Float32Array, count: number, projection: Matrix, viewToWorld: Matrix): Float32Array {
  const positions = new Float32Array(count * 3);
  const p = projection;
  for (let vertex = 0; vertex < count; vertex++) {
    const [x, y, z, w] = [clips[vertex * 4], clips[vertex * 4 + 1], clips[vertex * 4 + 2], clips[vertex * 4 + 3]];
    // In perspective, w holds the depth far more precisely than z does.
    const offset =
      p[15] === 0
        ? rotated(viewToWorld, [(x + p[8] * w) / p[0], (y + p[9] * w) / p[5], -w])
        : rotated(viewToWorld, [(x - p[12]) / p[0], (y - p[13]) / p[5], (z - p[14]) / p[10]]);
    positions.set(offset, vertex * 3);
  }
  return positions;
}

/** Shaders hide an instance by shrinking it to a point, or to no number. Such triangles draw nothing, and would poison the BVH. */
function trianglesOf(positions: Float32Array, placed: PlacedRange[]): Uint32Array<ArrayBuffer> {
  const indices = new Uint32Array(Math.min(cornersOf(placed), 3 * MAX_TRIANGLES));
  const sumAt = (vertex: number): number =>
    positions[vertex * 3] + positions[vertex * 3 + 1] + positions[vertex * 3 + 2];
  const isSame = (a: number, b: number): boolean =>
    positions[a * 3] === positions[b * 3] &&
    positions[a * 3 + 1] === positions[b * 3 + 1] &&
    positions[a * 3 + 2] === positions[b * 3 + 2];
  let length = 0;
  for (const { corners, firstPoint, vertexCount, instanceCount } of placed) {
    for (let first = firstPoint; first < firstPoint + vertexCount * instanceCount; first += vertexCount) {
      for (let corner = 0; corner < corners.length; corner += 3) {
        const [a, b, c] = [first + corners[corner], first + corners[corner + 1], first + corners[corner + 2]];
        if (!Number.isFinite(sumAt(a) + sumAt(b) + sumAt(c)) || isSame(a, b)) continue;
        if (length === indices.length) throw tooLarge(`over ${MAX_TRIANGLES} triangles that show`);
        indices[length++] = a;
        indices[length++] = b;
        indices[length++] = c;
      }
    }
  }
  return indices.subarray(0, length);
}

/** Positions are in world space, counted from the camera. */
export function casterMesh({ clips, placed }: CasterVertices, { projection, viewToWorld }: SurfaceData) {
  const positions = worldOffsets(clips, pointsOf(placed), projection, viewToWorld);
  return { positions, indices: trianglesOf(positions, placed) };
}

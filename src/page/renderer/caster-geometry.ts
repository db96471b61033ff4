import type { CasterShape } from '../../model/evidence/truth-sample.ts';
import type { SurfaceData } from '../../model/geometry/surface.ts';
import { type Matrix, transformed } from '../../model/geometry/vector.ts';
import { PageProblem } from '../runtime/page-problem.ts';

/** After instancing. */
const MOST = { vertices: 32_000_000, triangles: 64_000_000 };

/** The side of the square of pixels over which questions are spread. */
export const DITHER_SIDE = 64;

/**
 * A ray's hit lies on no pixel, but a dithered cut-out asks for one. It follows from the question alone, since a
 * question's place in its batch depends on timing.
 */
export function ditherPixelOf(questions: Uint32Array, word: number): number {
  const mixed = Math.imul(
    Math.imul(questions[word + 4] ^ questions[word + 1], 0x9e3779b1) ^ questions[word + 5],
    0x85ebca6b,
  );
  return (mixed >>> 16) % DITHER_SIDE ** 2;
}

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
  for (let at = 0; at < indices.length; at++) {
    least = Math.min(least, indices[at]);
    most = Math.max(most, indices[at]);
  }
  const corners = new Uint32Array(indices.length - (indices.length % 3));
  for (let at = 0; at < corners.length; at++) corners[at] = indices[at] - least;
  return { firstVertex: least + baseVertex, vertexCount: Math.max(0, most - least + 1), corners };
}

export function plainReach(firstVertex: number, vertexCount: number): Reach {
  const corners = new Uint32Array(vertexCount - (vertexCount % 3));
  for (let at = 0; at < corners.length; at++) corners[at] = at;
  return { firstVertex, vertexCount, corners };
}

/** A draw whose vertices, instance by instance, are the points from `firstPoint` on. */
export type PlacedRange = DrawRange & { firstPoint: number };

/** The casters exactly as the visible pass's shaders shape them: skinned, morphed, instanced, displaced and cut out. */
export interface CasterVertices {
  placed: PlacedRange[];
  /** Four floats for each point, until `casterMesh` takes the memory. */
  clips: Float32Array;
  /** Asks the fragment shaders about points on their triangles, before the next frame. Questions about one draw should lie together. */
  opacities(questions: Uint32Array): Promise<Float32Array>;
  dispose(): void;
}

export const pointsOf = (ranges: DrawRange[]): number =>
  ranges.reduce((sum, { vertexCount, instanceCount }) => sum + vertexCount * instanceCount, 0);

export const tooLarge = (what: string): PageProblem =>
  new PageProblem(
    'unobservable',
    `The casters have ${what}, more than can be traced at once.`,
    'Check a smaller part of the scene, or leave out `truth` with --check.',
  );

export function placeRanges<Range extends DrawRange>(ranges: Range[]): (Range & PlacedRange)[] {
  let [points, triangles] = [0, 0];
  const placed = ranges.map((range) => {
    const firstPoint = points;
    points += pointsOf([range]);
    triangles += (range.corners.length / 3) * range.instanceCount;
    return { ...range, firstPoint };
  });
  if (points > MOST.vertices) throw tooLarge(`${points} vertices`);
  if (triangles > MOST.triangles) throw tooLarge(`${triangles} triangles`);
  return placed;
}

/** Cuts draws into runs of at most `most` points, for a GPU that cannot keep them all at once. */
export function batchesOf<Range extends PlacedRange>(placed: Range[], most: number): Range[][] {
  const batches: Range[][] = [];
  let room = 0;
  const add = (piece: Range): void => {
    if (pointsOf([piece]) > room) {
      batches.push([]);
      room = most;
    }
    batches[batches.length - 1].push(piece);
    room -= pointsOf([piece]);
  };
  for (const range of placed) {
    const { firstPoint, firstVertex, vertexCount, firstInstance, instanceCount } = range;
    const step = Math.max(1, Math.floor(most / vertexCount));
    for (let instance = 0; instance < instanceCount; instance += step) {
      for (let vertex = 0; vertex < vertexCount; vertex += most) {
        add({
          ...range,
          firstPoint: firstPoint + instance * vertexCount + vertex,
          firstVertex: firstVertex + vertex,
          vertexCount: Math.min(most, vertexCount - vertex),
          firstInstance: firstInstance + instance,
          instanceCount: Math.min(step, instanceCount - instance),
        });
      }
    }
  }
  return batches;
}

/** Writes three floats a point over the four. Those of a point that is no number, or endlessly far, are all NaN. */
function toWorldOffsets(clips: Float32Array, count: number, p: Matrix, m: Matrix): Float32Array {
  const isPerspective = p[15] === 0;
  for (let vertex = 0; vertex < count; vertex++) {
    const at = vertex * 4;
    // In perspective, w holds the depth far more precisely than z does.
    const w = clips[at + 3];
    const x = (isPerspective ? clips[at] + p[8] * w : clips[at] - p[12]) / p[0];
    const y = (isPerspective ? clips[at + 1] + p[9] * w : clips[at + 1] - p[13]) / p[5];
    const z = isPerspective ? -w : (clips[at + 2] - p[14]) / p[10];
    const isShown = Number.isFinite(x + y + z);
    for (let axis = 0; axis < 3; axis++)
      clips[vertex * 3 + axis] = isShown ? m[axis] * x + m[axis + 4] * y + m[axis + 8] * z : Number.NaN;
  }
  return clips.subarray(0, count * 3);
}

/** A `CasterGeometry`, but for what the draws are made of. Draws that share their `corners` share a shape. */
export function casterMesh({ clips, placed }: CasterVertices, { projection, viewToWorld }: SurfaceData) {
  const known = new Map<Uint32Array, number>();
  const shapes: CasterShape[] = [];
  let firstCorner = 0;
  const draws = placed.map(({ corners, vertexCount, firstPoint, instanceCount }) => {
    if (!known.has(corners)) {
      known.set(corners, shapes.push({ firstCorner, cornerCount: corners.length, vertexCount }) - 1);
      firstCorner += corners.length;
    }
    return { shape: known.get(corners) as number, firstVertex: firstPoint, instanceCount };
  });
  const corners = new Uint32Array(firstCorner);
  for (const [own, shape] of known) corners.set(own, shapes[shape].firstCorner);
  const positions = toWorldOffsets(clips, pointsOf(placed), projection, viewToWorld);
  return { origin: transformed(viewToWorld, [0, 0, 0]), positions, corners, shapes, draws };
}

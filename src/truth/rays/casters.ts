import type { Triple } from '../../model/config/plan.ts';
import type { CasterGeometry, CasterShape } from '../../model/evidence/truth-sample.ts';
import { minus } from '../../model/geometry/vector.ts';
import { LEAF_TRIANGLES, type TreeData } from './batch.ts';
import { type BvhLayout, layOutBvh } from './bvh-layout.ts';
import { type Instances, treeOver } from './instance-tree.ts';

/** Positions come from each view's own clip space, so those of a still vertex differ by a few steps of a float. */
const ROUNDING = 2 ** -17;

export type Box = [low: Triple, high: Triple];

/** A sample's triangles, ready for rays. */
export interface Casters {
  geometry: CasterGeometry;
  /** By shape, for a later sample's trees. One that nothing shows has none. */
  layouts?: BvhLayout[];
  /** By draw, in world space. */
  boxes: Box[];
  tree?: TreeData;
}

function hasSameLayout(before: CasterGeometry, now: CasterGeometry): boolean {
  const [old, fresh] = [before, now].map(({ draws, shapes }) =>
    JSON.stringify([shapes, draws.map((draw) => [draw.shape, draw.instanceCount, draw.opacity === 'solid'])]),
  );
  return old === fresh && now.corners.every((corner, at) => corner === before.corners[at]);
}

function areStill(before: CasterGeometry, now: CasterGeometry, firstVertex: number, vertexCount: number): boolean {
  const [old, fresh] = [before.positions, now.positions];
  const shift = minus(now.origin, before.origin);
  for (let at = firstVertex * 3; at < (firstVertex + vertexCount) * 3; at += 3) {
    const slack = ROUNDING * (Math.abs(fresh[at]) + Math.abs(fresh[at + 1]) + Math.abs(fresh[at + 2]));
    if (Number.isNaN(fresh[at]) !== Number.isNaN(old[at])) return false;
    for (let axis = 0; axis < 3; axis++)
      if (Math.abs(fresh[at + axis] + shift[axis] - old[at + axis]) > slack) return false;
  }
  return true;
}

/** Shaders hide an instance by shrinking it to a point, or to no number. */
function surveyInstances({ draws, shapes, positions, origin }: CasterGeometry) {
  const shown: Instances = { draws: [], firstVertices: [], centres: [] };
  /** By shape: the first vertex of an instance that shows. */
  const models: number[] = [];
  const centre = [0.5, 0.5, 0.5];
  const boxes = draws.map((draw, index): Box => {
    const { vertexCount, cornerCount } = shapes[draw.shape];
    const box = [1, -1].map((sign) => origin.map(() => sign * Number.POSITIVE_INFINITY)) as Box;
    for (let instance = 0; instance < draw.instanceCount; instance++) {
      const first = draw.firstVertex + instance * vertexCount;
      let hasSize = false;
      for (let axis = 0; axis < 3; axis++) {
        let low = Number.POSITIVE_INFINITY;
        let high = Number.NEGATIVE_INFINITY;
        for (let at = first * 3 + axis; at < (first + vertexCount) * 3; at += 3) {
          if (positions[at] < low) low = positions[at];
          if (positions[at] > high) high = positions[at];
        }
        hasSize ||= high > low;
        centre[axis] = (low + high) / 2;
        box[0][axis] = Math.min(box[0][axis], low + origin[axis]);
        box[1][axis] = Math.max(box[1][axis], high + origin[axis]);
      }
      if (!hasSize || cornerCount === 0) continue;
      models[draw.shape] ??= first;
      shown.draws.push(index);
      shown.firstVertices.push(first);
      shown.centres.push(centre[0], centre[1], centre[2]);
    }
    return box;
  });
  return { shown, models, boxes };
}

function layOutShape({ corners, positions }: CasterGeometry, shape: CasterShape, firstVertex: number): BvhLayout {
  const centres = new Float32Array(shape.cornerCount);
  for (let corner = 0; corner < centres.length; corner++) {
    const vertex = firstVertex + corners[shape.firstCorner + corner];
    for (let axis = 0; axis < 3; axis++) centres[corner - (corner % 3) + axis] += positions[vertex * 3 + axis] / 3;
  }
  return layOutBvh(centres, LEAF_TRIANGLES);
}

function cornersInOrder({ corners, shapes }: CasterGeometry, layouts: BvhLayout[]): Uint32Array {
  const ordered = new Uint32Array(new SharedArrayBuffer(corners.byteLength));
  for (const [shape, { firstCorner }] of shapes.entries()) {
    const order = layouts[shape]?.order ?? [];
    for (let place = 0; place < order.length; place++)
      for (let corner = firstCorner; corner < firstCorner + 3; corner++)
        ordered[corner + place * 3] = corners[corner + order[place] * 3];
  }
  return ordered;
}

/**
 * Sorts each shape's triangles once, for all its instances. From an earlier sample it takes that work for the shapes
 * that have not moved since, and the whole trees if nothing has.
 */
export function castersOf(sampled: CasterGeometry, earlier?: Casters): Casters {
  const alike = earlier && hasSameLayout(earlier.geometry, sampled) ? earlier : undefined;
  if (alike && areStill(alike.geometry, sampled, 0, sampled.positions.length / 3))
    return { ...alike, geometry: { ...alike.geometry, draws: sampled.draws } };

  const positions = new Float32Array(new SharedArrayBuffer(sampled.positions.byteLength));
  positions.set(sampled.positions);
  // A view would keep the whole sample's memory.
  const geometry = { ...sampled, positions, corners: sampled.corners.slice() };
  const { shown, models, boxes } = surveyInstances(geometry);
  const layouts = models.map((firstVertex, index) => {
    const [shape, known] = [geometry.shapes[index], alike?.layouts?.[index]];
    const isStill = alike && known && areStill(alike.geometry, geometry, firstVertex, shape.vertexCount);
    return isStill ? known : layOutShape(geometry, shape, firstVertex);
  });
  const ordered = { ...geometry, corners: cornersInOrder(geometry, layouts) };
  return { geometry, layouts, boxes, tree: treeOver(shown, ordered, layouts) };
}

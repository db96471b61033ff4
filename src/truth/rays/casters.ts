import type { CasterDraw, CasterGeometry } from '../../model/evidence/truth-sample.ts';
import { minus } from '../../model/geometry/vector.ts';
import type { TreeData } from './batch.ts';
import { buildTree } from './triangle-tree.ts';

/** Positions come from each view's own clip space, so those of a still vertex differ by a few steps of a float. */
const ROUNDING = 2 ** -17;

/** A sample's triangles, ready for rays. */
export interface Casters {
  geometry: CasterGeometry;
  solid?: TreeData;
  porous?: TreeData;
}

const isSolid = ({ opacity }: CasterDraw): boolean => opacity === 'solid';
const layoutOf = ({ draws }: CasterGeometry): string => draws.map((draw) => [draw.firstVertex, isSolid(draw)]).join();

function hasSameTriangles(before: CasterGeometry, now: CasterGeometry): boolean {
  const [old, fresh] = [before.positions, now.positions];
  if (old.length !== fresh.length || layoutOf(before) !== layoutOf(now)) return false;
  const shift = minus(now.origin, before.origin);
  for (let at = 0; at < old.length; at += 3) {
    const reach = Math.abs(fresh[at]) + Math.abs(fresh[at + 1]) + Math.abs(fresh[at + 2]);
    const slack = ROUNDING * reach;
    for (let axis = 0; axis < 3; axis++)
      if (Math.abs(fresh[at + axis] + shift[axis] - old[at + axis]) > slack) return false;
  }
  const { indices } = now;
  for (let at = 0; at < indices.length; at++) if (indices[at] !== before.indices[at]) return false;
  return indices.length === before.indices.length;
}

/** Builds the trees, or takes those of an earlier sample if no triangle has moved since. */
export function castersOf(sampled: CasterGeometry, earlier?: Casters): Casters {
  if (earlier && hasSameTriangles(earlier.geometry, sampled))
    return { ...earlier, geometry: { ...earlier.geometry, draws: sampled.draws } };
  const geometry = { ...sampled, positions: new Float32Array(new SharedArrayBuffer(sampled.positions.byteLength)) };
  geometry.positions.set(sampled.positions);
  return { geometry, solid: buildTree(geometry, isSolid), porous: buildTree(geometry, (draw) => !isSolid(draw)) };
}

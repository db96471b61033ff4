import { BufferAttribute, BufferGeometry } from 'three';
import { MeshBVH } from 'three-mesh-bvh';
import type { Triple } from '../../model/config/plan.ts';
import type { CasterDraw, CasterGeometry } from '../../model/evidence/truth-sample.ts';
import { cross, dot, minus, moved, scaled, unit } from '../../model/geometry/vector.ts';
import { castBatch, type HitBatch, RAY_WORDS, type Wanted } from './batch.ts';

export interface Ray {
  origin: Triple;
  direction: Triple;
  distance: number;
  /** Hits that do not count. */
  skips?(hit: Hit): boolean;
}

export interface Hit {
  drawIndex: number;
  draw: CasterDraw;
  distance: number;
  point: Triple;
  /** Of the triangle's front side, as its material understands it. */
  normal: Triple;
  vertices: Triple;
  /** Of the second and third vertex. */
  weights: [number, number];
}

/** The side of the triangle that the light falls on. */
export const litSideOf = (hit: Hit, towardsLight: Triple): 'front' | 'back' =>
  dot(hit.normal, towardsLight) > 0 ? 'front' : 'back';

/** A BVH over the triangles of some of a sample's draws. */
export class TriangleTree {
  private readonly geometry: CasterGeometry;
  private readonly corners: Uint32Array;
  private readonly bvh?: MeshBVH;

  constructor(geometry: CasterGeometry, includes: (draw: CasterDraw) => boolean) {
    this.geometry = geometry;
    const { indices, positions, draws } = geometry;
    const kept = new Uint32Array(indices.length);
    let [length, draw] = [0, 0];
    for (let corner = 0; corner < indices.length; corner += 3) {
      while (draw + 1 < draws.length && indices[corner] >= draws[draw + 1].firstVertex) draw++;
      if (includes(draws[draw])) for (let each = 0; each < 3; each++) kept[length++] = indices[corner + each];
    }
    this.corners = kept.subarray(0, length);
    if (length === 0) return;
    const triangles = new BufferGeometry().setAttribute('position', new BufferAttribute(positions, 3));
    triangles.setIndex(new BufferAttribute(this.corners, 1));
    this.bvh = new MeshBVH(triangles, { setBoundingBox: false, verbose: false });
  }

  cast(rays: Ray[], wanted: Wanted, distances?: number[]): HitBatch {
    const batch = new Float64Array(rays.length * RAY_WORDS);
    for (let index = 0; this.bvh && index < rays.length; index++) {
      const { origin, direction, distance } = rays[index];
      batch.set(minus(origin, this.geometry.origin), index * RAY_WORDS);
      batch.set(direction, index * RAY_WORDS + 3);
      batch[index * RAY_WORDS + 6] = distances?.[index] ?? distance;
    }
    return castBatch(this.bvh, batch, wanted);
  }

  /** Nearest first. */
  all(ray: Ray): Hit[] {
    return this.hitsOf(this.cast([ray], 'all'), 0, ray);
  }

  /** The hits of a batch's ray that count. */
  hitsOf({ starts, triangles, distances }: HitBatch, index: number, ray: Ray): Hit[] {
    const hits: Hit[] = [];
    for (let at = starts[index]; at < starts[index + 1]; at++) {
      const hit = this.hitOn(triangles[at], distances[at], ray);
      if (!ray.skips?.(hit)) hits.push(hit);
    }
    return hits;
  }

  private drawIndexOf(vertex: number): number {
    const { draws } = this.geometry;
    let [low, high] = [0, draws.length - 1];
    while (low < high) {
      const middle = (low + high + 1) >> 1;
      if (draws[middle].firstVertex <= vertex) low = middle;
      else high = middle - 1;
    }
    return low;
  }

  private hitOn(triangle: number, distance: number, ray: Ray): Hit {
    const { corners } = this;
    const { positions, origin, draws } = this.geometry;
    const vertices: Triple = [corners[triangle * 3], corners[triangle * 3 + 1], corners[triangle * 3 + 2]];
    const [a, b, c] = vertices.map((at): Triple => [positions[at * 3], positions[at * 3 + 1], positions[at * 3 + 2]]);
    const point = moved(ray.origin, ray.direction, distance);
    const [toB, toC, toPoint] = [minus(b, a), minus(c, a), minus(minus(point, origin), a)];
    const area = cross(toB, toC);
    const perArea = scaled(area, 1 / dot(area, area));
    const drawIndex = this.drawIndexOf(vertices[0]);
    return {
      drawIndex,
      draw: draws[drawIndex],
      distance,
      point,
      normal: scaled(unit(area), draws[drawIndex].isMirrored ? -1 : 1),
      vertices,
      weights: [dot(cross(toPoint, toC), perArea), dot(cross(toB, toPoint), perArea)],
    };
  }
}

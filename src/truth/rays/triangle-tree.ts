import { BufferAttribute, BufferGeometry, DoubleSide, type Intersection, Ray as ThreeRay } from 'three';
import { MeshBVH } from 'three-mesh-bvh';
import type { Triple } from '../../model/config/plan.ts';
import type { CasterDraw, TruthSample } from '../../model/evidence/truth-sample.ts';
import { dot, minus, moved } from '../../model/geometry/vector.ts';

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
  private readonly geometry: TruthSample['geometry'];
  private readonly bvh?: MeshBVH;
  private readonly ray = new ThreeRay();

  constructor(geometry: TruthSample['geometry'], includes: (draw: CasterDraw) => boolean) {
    this.geometry = geometry;
    const { indices, positions, draws } = geometry;
    const kept = new Uint32Array(indices.length);
    let [length, draw] = [0, 0];
    for (let corner = 0; corner < indices.length; corner += 3) {
      while (draw + 1 < draws.length && indices[corner] >= draws[draw + 1].firstVertex) draw++;
      if (includes(draws[draw])) for (let each = 0; each < 3; each++) kept[length++] = indices[corner + each];
    }
    if (length === 0) return;
    const triangles = new BufferGeometry().setAttribute('position', new BufferAttribute(positions, 3));
    triangles.setIndex(new BufferAttribute(kept.subarray(0, length), 1));
    this.bvh = new MeshBVH(triangles, { setBoundingBox: false, verbose: false });
  }

  nearest(ray: Ray, far = ray.distance): Hit | undefined {
    const found = this.bvh?.raycastFirst(this.aimed(ray), DoubleSide, 0, far);
    const hit = found ? this.hitOf(found, ray) : undefined;
    return hit && ray.skips?.(hit) ? this.all(ray, far)[0] : hit;
  }

  /** Nearest first. */
  all(ray: Ray, far = ray.distance): Hit[] {
    const hits = this.bvh?.raycast(this.aimed(ray), DoubleSide, 0, far).map((found) => this.hitOf(found, ray)) ?? [];
    return hits.filter((hit) => !ray.skips?.(hit)).sort((a, b) => a.distance - b.distance);
  }

  private aimed({ origin, direction }: Ray): ThreeRay {
    this.ray.origin.set(...minus(origin, this.geometry.origin));
    this.ray.direction.set(...direction);
    return this.ray;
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

  private hitOf(found: Intersection, ray: Ray): Hit {
    const { a, b, c, normal } = found.face as NonNullable<Intersection['face']>;
    const drawIndex = this.drawIndexOf(a);
    const draw = this.geometry.draws[drawIndex];
    const sign = draw.isMirrored ? -1 : 1;
    return {
      drawIndex,
      draw,
      distance: found.distance,
      point: moved(ray.origin, ray.direction, found.distance),
      normal: [normal.x * sign, normal.y * sign, normal.z * sign],
      vertices: [a, b, c],
      weights: [found.barycoord?.y ?? 0, found.barycoord?.z ?? 0],
    };
  }
}

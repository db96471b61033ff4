import { Vector3 } from 'three/webgpu';
import type { Caster } from './caster.ts';
import type { LightBasis, LightBounds } from './light-basis.ts';
import { hull, overlaps, type Rect } from './rect.ts';
import { SpatialIndex } from './spatial-index.ts';

type Bounded = Pick<Caster, 'bounds'>;

/** Casters, filed in one light basis. It also answers for a basis that is turned a little from that one. */
export class CasterIndex<Item extends Bounded = Caster> {
  readonly basis: LightBasis;
  private readonly index = new SpatialIndex<Item>();

  constructor(basis: LightBasis) {
    this.basis = basis;
  }

  set(caster: Item): void {
    if (!caster.bounds.isEmpty()) this.index.set(caster, this.basis.boundsOf(caster.bounds));
  }

  delete(caster: Item): void {
    this.index.delete(caster);
  }

  /** Visits, once, each caster that lies over `metres` of `basis`, with its bounds there. */
  query(basis: LightBasis, metres: Rect, visit: (caster: Item, bounds: LightBounds) => void): void {
    if (basis === this.basis) this.index.query(metres, visit);
    else {
      this.index.query(this.sweep(basis, metres), (caster) => {
        const bounds = basis.boundsOf(caster.bounds);
        if (overlaps(bounds, metres)) visit(caster, bounds);
      });
    }
  }

  /** The depth of the caster over `metres` that is nearest to the light, if it is nearer than `known`. */
  nearestBefore(basis: LightBasis, metres: Rect, known: number): number {
    let nearest = Infinity;
    if (this.cornersOf(basis, metres, known).every(({ z }) => z <= this.index.nearestMetres)) return nearest;
    this.query(basis, metres, (_, { near }) => {
      if (near < known) nearest = Math.min(nearest, near);
    });
    return nearest;
  }

  private cornersOf(basis: LightBasis, { x0, y0, x1, y1 }: Rect, depth: number): Vector3[] {
    const corners = [x0, x1].flatMap((x) => [y0, y1].map((y) => new Vector3(x, y, depth)));
    return corners.map((corner) => this.basis.toLight(basis.toWorld(corner)));
  }

  /** What the other basis's rays through `metres` cross of this one's plane, over the depths that hold casters. */
  private sweep(basis: LightBasis, metres: Rect): Rect {
    const { nearestMetres, farthestMetres } = this.index;
    const depths = nearestMetres <= farthestMetres ? [nearestMetres, farthestMetres] : [0];
    const { right, down, forward } = this.basis;
    const [alongX, alongY] = [right, down].map((axis) => axis.dot(basis.forward) / forward.dot(basis.forward));
    const crossing = (corner: Vector3, depth: number): Rect => {
      const [x, y] = [corner.x + alongX * (depth - corner.z), corner.y + alongY * (depth - corner.z)];
      return { x0: x, y0: y, x1: x, y1: y };
    };
    const corners = this.cornersOf(basis, metres, 0);
    return corners.flatMap((corner) => depths.map((depth) => crossing(corner, depth))).reduce(hull);
  }
}

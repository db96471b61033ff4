import { Fn, float, Loop, uniform, uniformArray, vec4 } from 'three/tsl';
import { Matrix4, type Node, Vector4 } from 'three/webgpu';
import type { ViewPreparationPublication } from './publications.ts';
import { MAX_PRISMS } from './region.ts';

/**
 * The published region, for the shader of a temporal pass.
 *
 * @example
 * const weight = rejection.at(positionWorld).oneMinus().mul(0.9);
 * rejection.follow(preparation); // each frame
 */
export class HistoryRejection {
  private readonly rectangles = Array.from({ length: MAX_PRISMS }, () => new Vector4());
  private readonly nears = new Array<number>(MAX_PRISMS).fill(0);
  private readonly count = uniform(0, 'int');
  private readonly everywhere = uniform(0);
  private readonly renderToLight = uniform(new Matrix4());
  private readonly marginPlane = uniform(new Vector4());
  private readonly leastMarginMetres = uniform(0);

  follow({ reactivePublications }: ViewPreparationPublication): void {
    const region = reactivePublications.at(0)?.affectedRegion;
    this.everywhere.value = Number(region?.kind === 'full-frame');
    this.count.value = region?.kind === 'light-prisms' ? region.prisms.length : 0;
    if (region?.kind !== 'light-prisms') return;
    this.renderToLight.value.fromArray(region.renderToLight);
    this.marginPlane.value.fromArray(region.margin.plane);
    this.leastMarginMetres.value = region.margin.leastMetres;
    region.prisms.forEach(({ x0, y0, x1, y1, near }, index) => {
      this.rectangles[index].set(x0, y0, x1, y1);
      this.nears[index] = near;
    });
  }

  /** 1 where a receiver at this world position must drop its history, else 0. */
  at(positionWorld: Node<'vec3'>): Node<'float'> {
    const rectangles = uniformArray<'vec4'>(this.rectangles, 'vec4');
    const nears = uniformArray<'float'>(this.nears, 'float');
    return Fn(() => {
      const point = vec4(positionWorld, 1).toVar();
      const inLight = this.renderToLight.mul(point).xyz.toVar();
      const margin = this.marginPlane.dot(point).max(this.leastMarginMetres).toVar();
      const rejected = float(this.everywhere).toVar();
      Loop({ start: 0, end: this.count }, ({ i }) => {
        const rectangle = rectangles.element(i);
        const beside = rectangle.xy.sub(inLight.xy).max(inLight.xy.sub(rectangle.zw));
        const outside = beside.x.max(beside.y).max(nears.element(i).sub(inLight.z));
        rejected.assign(rejected.max(float(outside.lessThanEqual(margin))));
      });
      return rejected;
    })();
  }
}

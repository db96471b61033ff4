import { float, If, vec3, vec4 } from 'three/tsl';
import { type Camera, Matrix4, type Node } from 'three/webgpu';
import { loopOverMaps } from '../core/map-loop.ts';
import { matrixUniform, vectorUniform } from '../core/uniforms.ts';
import { Bias } from './bias.ts';
import type { CascadePose, CascadeSet, SunOwner } from './cascade-set.ts';
import type { MapSample } from './light-maps.ts';
import { SoftFilter } from './soft-filter.ts';
import { fromSurface, type Surface } from './surface.ts';

/** Finest first: red, green, blue, yellow. */
const TINTS: [number, number, number][] = [
  [1, 0.15, 0.15],
  [0.15, 1, 0.15],
  [0.15, 0.3, 1],
  [1, 1, 0.1],
];

type Quadrant = {
  toMap: Node<'mat4'>;
  /** A texel's width and the depth span in metres; the view depth at which the blend begins, and its rate. */
  scales: Node<'vec4'>;
  /** Its corner in the atlas, and its size. */
  layout: Node<'vec4'>;
  colour: Node<'vec4'>;
};

/** To metres from the map's corner and near plane, along the light's axes. */
function worldToMap({ basis, region, texelMetres, depth }: CascadePose): Matrix4 {
  return new Matrix4()
    .makeTranslation(-region.x0 * texelMetres, -region.y0 * texelMetres, -depth.near)
    .multiply(basis.worldToLight());
}

/** The receivers' side of a sun's atlas, for whichever camera is being drawn. */
export class CascadeSampling {
  private readonly bias: Bias;
  private readonly filter: SoftFilter;
  private readonly quadrants: Quadrant[];

  constructor(owner: SunOwner, setOf: (camera: Camera) => CascadeSet | undefined) {
    this.bias = new Bias(() => owner.settings);
    this.filter = new SoftFilter(owner);
    this.quadrants = TINTS.map((tint, index) => {
      const poseOf = (camera: Camera): CascadePose | null | undefined => setOf(camera)?.cascades[index]?.committed;
      return {
        colour: vec4(...tint, 1),
        toMap: matrixUniform((camera) => {
          const pose = poseOf(camera);
          return pose && fromSurface(worldToMap(pose), camera);
        }),
        scales: vectorUniform((camera) => {
          const [pose, range] = [poseOf(camera), setOf(camera)?.ranges[index]];
          if (!pose || !range) return [1, 1, 0, 0];
          const { fadeFrom, to } = range;
          return [pose.texelMetres, pose.depth.far - pose.depth.near, fadeFrom, 1 / Math.max(to - fadeFrom, 1e-9)];
        }),
        // A quadrant that is not committed has no size, so nothing is inside it.
        layout: vectorUniform((camera) => {
          const size = poseOf(camera)?.lens.whole.x1 ?? 0;
          return [(index & 1) * size, (index >> 1) * size, size];
        }),
      };
    });
  }

  sample(atlas: Node, surface: Surface, reversed: boolean): MapSample {
    // Each cascade takes a share of what is left: all of it, a part in its blend, none where it does not reach.
    const unclaimed = float(1).toVar();
    const shade = float(0).toVar();
    const blendedTexelMetres = float(0).toVar();
    const towardsLight = vec3(0, 0, -1).toVar();
    const tint = vec3(0).toVar();

    const fadedOut = ({ scales }: Quadrant): Node<'float'> => surface.viewDepth.sub(scales.z).mul(scales.w).saturate();
    const visit = (quadrant: Quadrant): void => {
      const { toMap, scales, layout, colour } = quadrant;
      const { x: texelMetres, y: spanMetres } = scales;
      const share = unclaimed.mul(fadedOut(quadrant).oneMinus()).toVar();
      const normal = toMap.mul(vec4(surface.normal, 0)).xyz.toVar();
      const grazing = normal.z.abs().oneMinus().toVar();
      const offset = normal.mul(this.bias.normalMetres(grazing, texelMetres));
      const metres = toMap.mul(vec4(surface.position, 1)).xyz.add(offset);
      const position = metres.div(vec3(texelMetres, texelMetres, spanMetres)).toVar();
      If(this.filter.fits(position, layout.z), () => {
        const bias = this.bias.depth(grazing, texelMetres, spanMetres).toVar();
        const point = { position, normal, bias, texelDepth: texelMetres.div(spanMetres).toVar() };
        shade.addAssign(share.mul(this.filter.visibility(atlas, layout.xy, point, reversed).oneMinus()));
        blendedTexelMetres.addAssign(share.mul(texelMetres));
        towardsLight.assign(toMap.transpose().mul(vec4(0, 0, -1, 0)).xyz);
        tint.addAssign(colour.xyz.mul(share));
        unclaimed.subAssign(share);
      });
    };
    loopOverMaps(this.quadrants, (quadrant) => fadedOut(quadrant).lessThan(1), unclaimed, visit);
    return { visibility: shade.oneMinus(), towardsLight, texelMetres: blendedTexelMetres, tint: tint.add(unclaimed) };
  }
}

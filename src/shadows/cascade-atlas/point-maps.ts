import { float, If, int, Loop, vec3, vec4, wgslFn } from 'three/tsl';
import { type Node, type PointLight, Vector3 } from 'three/webgpu';
import { blockMarginsNode, filterShadow, filterSupportTexels } from '../core/filter.ts';
import { LightBasis } from '../core/light-basis.ts';
import { vectorUniform } from '../core/uniforms.ts';
import { borderTexels } from './footprint.ts';
import type { Owner, ShaderKind } from './light-maps.ts';
import { type Aim, LocalMaps, type LocalPoint } from './local-maps.ts';

/** A point light's own space never turns. */
const CUBE = new LightBasis(new Vector3(0, 0, 1));
const FACES = [CUBE.right, CUBE.down, CUBE.forward].flatMap((axis) => [axis, axis.clone().negate()]);

const axesOf = (face: Vector3): string => {
  const { right, down, forward } = new LightBasis(face);
  return `mat3x3f(${[right, down, forward].flatMap((axis) => [...CUBE.toLight(axis)].map(Math.round)).join(', ')})`;
};

const cubeFace = wgslFn(`
  fn shadowCubeFace(ray: vec3f) -> i32 {
    let size = abs(ray);
    let axis = select(select(2, 1, size.y >= size.z), 0, size.x >= max(size.y, size.z));
    return 2 * axis + i32(ray[axis] < 0.0);
  }`);

const alongFace = wgslFn(`
  fn shadowAlongFace(vector: vec3f, face: i32) -> vec3f {
    var axes = array(${FACES.map(axesOf).join(', ')});
    return vector * axes[face];
  }`);

/** One of four points on the receiver's plane, seen from the light at `angle` along both axes of a tangent frame. */
const cubeTap = wgslFn(`
  fn shadowCubeTap(position: vec3f, normal: vec3f, tap: i32, angle: f32) -> vec3f {
    // The frame spins about its pole, so that lies along no axis, where floors and walls would show it.
    let ray = normalize(position);
    let tangent = normalize(cross(ray, vec3f(0.53, 0.67, 0.52)) + vec3f(1e-9, 0.0, 0.0));
    let side = vec2f(vec2i(tap & 1, tap >> 1)) * 2.0 - 1.0;
    let turned = position + (side.x * tangent + side.y * cross(ray, tangent)) * angle * length(position);
    let share = dot(normal, position) / dot(normal, turned);
    return turned * select(1.0, max(share, 0.5), share > 0.0 && share < 1.0);
  }`);

const TAPS = 4;

/** A point light's cube. Each face sees a border beyond its edge, so a tap's kernel never needs the next face. */
export class PointMaps extends LocalMaps<Owner<PointLight>> {
  /** Each tap's own radius, and its distance from the middle: together they make the authored radius. */
  private readonly kernel = vectorUniform(() => {
    const { radiusTexels } = this.owner;
    const tapRadius = Math.max(radiusTexels / 2, 0.5);
    return [tapRadius, radiusTexels - tapRadius];
  });

  constructor(owner: Owner<PointLight>) {
    super(owner, 'cached-point', FACES.length);
  }

  protected aim(): Aim {
    const { light, mapSize: size, radiusTexels } = this.owner;
    const { near, far } = light.shadow.camera;
    const focalTexels = size / 2 - borderTexels(radiusTexels / 2);
    return { forward: CUBE.forward, faces: FACES, pyramid: { near, far: light.distance || far, focalTexels, size } };
  }

  protected depthOf(position: Node<'vec3'>): Node<'float'> {
    const size = position.abs();
    return size.x.max(size.y).max(size.z);
  }

  /** An angle spans up to three times as many texels in a face's corner as in its middle. */
  protected override supportTexels(radiusTexels: number): number {
    return filterSupportTexels(2 * radiusTexels);
  }

  protected visibility({ position, normal, grazing }: LocalPoint, kind: ShaderKind): Node<'float'> {
    const { x: near, z: focalTexels, w: size } = this.pyramid;
    const shade = float(0).toVar();
    If(size.greaterThan(0).and(this.depthOf(position).greaterThan(near)), () => {
      Loop(TAPS, ({ i }) => {
        const tap = vec3(
          cubeTap({ position, normal, tap: i, angle: this.kernel.y.div(focalTexels) }) as Node<'vec3'>,
        ).toVar();
        const face = int(cubeFace({ ray: tap }) as Node<'int'>).toVar();
        const along = (vector: Node<'vec3'>): Node<'vec3'> => (alongFace({ vector, face }) as Node<'vec3'>).toVar();
        const point = this.project({ position: along(tap), normal: along(normal), grazing });
        const inputs = {
          map: this.binding,
          layer: face,
          position: point.position,
          perSize: size.reciprocal(),
          margins: blockMarginsNode(this.kernel.x, point.texelDepth, point.bias).toVar(),
          atEdge: () => ({ normal: point.normal, kernel: vec4(this.kernel.x, point.texelDepth, point.bias, 0) }),
        };
        shade.addAssign(
          filterShadow(inputs, { array: true, ...kind })
            .oneMinus()
            .div(TAPS),
        );
      });
    });
    return shade.oneMinus();
  }
}

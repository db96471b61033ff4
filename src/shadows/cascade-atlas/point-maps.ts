import { float, If, int, Loop, select, vec3 } from 'three/tsl';
import { type Node, type PointLight, Vector3 } from 'three/webgpu';
import { DepthBinding } from '../core/depth-reader.ts';
import { filterSupportTexels } from '../core/filter.ts';
import { LightBasis } from '../core/light-basis.ts';
import { vectorUniform } from '../core/uniforms.ts';
import { borderTexels } from './footprint.ts';
import type { ShaderKind } from './light-maps.ts';
import { type Aim, LocalMaps, type LocalPoint } from './local-maps.ts';

/** A point light's own space never turns. */
const CUBE = /* @__PURE__ */ new LightBasis(/* @__PURE__ */ new Vector3(0, 0, 1));
const FACES = /* @__PURE__ */ (() =>
  [CUBE.right, CUBE.down, CUBE.forward].flatMap((axis) => [axis, axis.clone().negate()]))();

/** Calls `use` with the face that a ray meets, in a branch, and with the function that gives a vector along its axes. */
function onFace(ray: Node<'vec3'>, use: (face: number, along: (vector: Node<'vec3'>) => Node<'vec3'>) => void): void {
  const take = (face: number) => (): void => {
    const { right, down, forward } = new LightBasis(FACES[face]);
    const [x, y, z] = [right, down, forward].map((axis) => vec3(CUBE.toLight(axis).round()));
    use(face, (vector) => vec3(vector.dot(x), vector.dot(y), vector.dot(z)));
  };
  const either = (axis: number, part: Node<'float'>) => (): void =>
    void If(part.greaterThanEqual(0), take(2 * axis)).Else(take(2 * axis + 1));
  const { x, y, z } = ray.abs().toVar();
  If(x.greaterThanEqual(y.max(z)), either(0, ray.x))
    .ElseIf(y.greaterThanEqual(z), either(1, ray.y))
    .Else(either(2, ray.z));
}

/** One of four points on the receiver's plane, seen from the light at `angle` along both axes of a tangent frame. */
function cubeTap({ position, normal }: LocalPoint, tap: Node<'int'>, angle: Node<'float'>): Node<'vec3'> {
  const ray = position.normalize().toVar();
  // The frame spins about its pole, so that lies along no axis, where floors and walls would show it.
  const tangent = ray
    .cross(vec3(0.53, 0.67, 0.52))
    .add(vec3(1e-9, 0, 0))
    .normalize()
    .toVar();
  const [right, up] = [tap.bitAnd(1), tap.shiftRight(1)].map((bit) => float(bit).mul(2).sub(1));
  const aside = tangent.mul(right).add(ray.cross(tangent).mul(up));
  const turned = position.add(aside.mul(angle).mul(position.length())).toVar();
  const share = normal.dot(position).div(normal.dot(turned)).toVar();
  return turned.mul(select(share.greaterThan(0).and(share.lessThan(1)), share.max(0.5), float(1))).toVar();
}

const TAPS = 4;

/** A point light's cube. Each face sees a border beyond its edge, so a tap's kernel never needs the next face. */
export class PointMaps extends LocalMaps<PointLight> {
  /** Each tap's own radius, and its distance from the middle: together they make the authored radius. */
  private readonly kernel = vectorUniform(() => {
    const { radiusTexels } = this;
    const tapRadius = Math.max(radiusTexels / 2, 0.5);
    return [tapRadius, radiusTexels - tapRadius];
  });
  protected readonly kind = 'cached-point';
  protected readonly faces = FACES.length;
  protected readonly binding = new DepthBinding(this.faces, () => this.set?.targets[0].depthTexture);

  protected look(size: number): Aim {
    const { light, radiusTexels } = this;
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

  protected visibility(local: LocalPoint, { builder, features }: ShaderKind): Node<'float'> {
    const shade = float(0).toVar();
    Loop(TAPS, ({ i }) => {
      const tap = cubeTap(local, int(i), this.kernel.y.div(this.pyramid.z));
      const [layer, position, normal] = [int(0).toVar(), vec3(0).toVar(), vec3(0).toVar()];
      onFace(tap, (face, along) => {
        layer.assign(face);
        position.assign(along(tap));
        normal.assign(along(local.normal));
      });
      const map = this.binding.reader(builder, layer);
      const lit = this.filter(map, { ...local, position, normal }, this.kernel.x, { wide: features.wide });
      shade.addAssign(lit.oneMinus().div(TAPS));
    });
    return shade.oneMinus();
  }
}

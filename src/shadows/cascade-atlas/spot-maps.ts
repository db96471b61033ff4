import { MathUtils, type Node, type SpotLight, Vector3, WebGPUCoordinateSystem } from 'three/webgpu';
import { DepthBinding } from '../core/depth-reader.ts';
import { vectorUniform } from '../core/uniforms.ts';
import { borderTexels } from './footprint.ts';
import type { ShaderKind } from './light-maps.ts';
import { type Aim, LocalMaps, type LocalPoint } from './local-maps.ts';

/** A flat map cannot hold a half space. */
const WIDEST_TANGENT = Math.tan(MathUtils.degToRad(85));

/** A spot light's one map. */
export class SpotMaps extends LocalMaps<SpotLight> {
  private readonly radius = vectorUniform(() => [this.radiusTexels]).x;
  protected readonly kind = 'cached-spot';
  protected readonly faces = 1;
  protected readonly binding = new DepthBinding(this.faces, () => this.set?.targets[0].depthTexture);

  protected look(size: number): Aim {
    const { light, radiusTexels } = this;
    const { camera } = light.shadow;
    // A projected texture reads the shadow's own matrix, which three leaves to the shadow node to keep up to date.
    camera.coordinateSystem = WebGPUCoordinateSystem;
    light.shadow.updateMatrices(light);
    // The corners of a projector's rectangle lie outside the cone of its angle.
    const diagonal = 'isProjectorLight' in light ? Math.hypot(1, camera.aspect) : 1;
    const tangent = Math.min(Math.tan(MathUtils.degToRad(Math.min(camera.fov, 179)) / 2) * diagonal, WIDEST_TANGENT);
    const focalTexels = (size / 2 - borderTexels(radiusTexels)) / tangent;
    const forward = camera.getWorldDirection(new Vector3());
    return { forward, faces: [forward], pyramid: { near: camera.near, far: camera.far, focalTexels, size } };
  }

  protected depthOf(position: Node<'vec3'>): Node<'float'> {
    return position.z;
  }

  protected visibility(local: LocalPoint, { builder, features }: ShaderKind): Node<'float'> {
    return this.filter(this.binding.reader(builder), local, this.radius, features);
  }
}

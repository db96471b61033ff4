import { float, vec4, wgslFn } from 'three/tsl';
import type { Node, Renderer } from 'three/webgpu';
import { depthBinding } from '../core/depth-binding.ts';
import { createDepthTarget } from '../core/depth-target.ts';
import { matrixUniform } from '../core/uniforms.ts';
import { type ContactDepth, LEAST_MARCH_PIXELS } from './contact-depth.ts';
import type { MapSample } from './light-maps.ts';
import { fromSurface, type Surface } from './surface.ts';

const STEPS = 12;
/** A surface stops the ray only this close in front of it, as a share of the march: two steps. */
const WINDOW_SHARE = 2 / STEPS;
/** What a map misses is a few texels wide. A longer march, in a small world, would only widen the window. */
const LONGEST_TEXELS = 24;

const viewDepthAt = wgslFn(`
  fn contactViewDepth(map: texture_depth_2d, pixel: vec2f, projection: mat4x4f) -> f32 {
    let stored = textureLoad(map, vec2i(pixel), 0);
    return (projection[3].z - stored * projection[3].w) / (projection[2].z - stored * projection[2].w);
  }`);

const march = wgslFn(
  `
  fn contactMarch(
    map: texture_depth_2d, projection: mat4x4f, position: vec3f, normal: vec3f, towardsLight: vec3f, reach: f32
  ) -> f32 {
    let size = vec2f(textureDimensions(map));
    let pixelMetres = 2.0 * (projection * vec4f(position, 1.0)).w / (abs(projection[1].y) * size.y);
    let strength = saturate(reach / pixelMetres / ${LEAST_MARCH_PIXELS}.0 - 1.0);
    if (strength <= 0.0 || dot(normal, towardsLight) <= 0.0) { return 1.0; }
    let window = reach * ${WINDOW_SHARE};
    let clearance = min(0.5 * pixelMetres, 0.5 * window);
    for (var step = 0; step <= ${STEPS}; step++) {
      let along = f32(step) / ${STEPS}.0;
      let point = position + normal * clearance * 0.5 + towardsLight * reach * along;
      let clip = projection * vec4f(point, 1.0);
      let pixel = (clip.xy / clip.w * vec2f(0.5, -0.5) + 0.5) * size - 0.5;
      if (clip.w <= 0.0 || any(pixel < vec2f(0.0)) || any(pixel >= size - 1.0)) { break; }
      var behind = contactViewDepth(map, pixel, projection);
      if (-point.z <= behind + clearance) { continue; }
      // The farthest of the four pixels around the point: no slope or silhouette can then pass for a hit.
      behind = max(behind, contactViewDepth(map, pixel + vec2f(1.0, 0.0), projection));
      behind = max(behind, contactViewDepth(map, pixel + vec2f(0.0, 1.0), projection));
      behind = max(behind, contactViewDepth(map, pixel + 1.0, projection));
      let gap = -point.z - behind;
      // A receiver that the depth hides, behind glass or inside a shadow proxy, can learn nothing from it.
      if (gap > clearance && step == 0) { break; }
      if (gap > clearance && gap < window) { return 1.0 - strength * (1.0 - smoothstep(0.5, 1.0, along)); }
    }
    return 1.0;
  }`,
  [viewDepthAt as unknown as Node],
);

/** The receivers' side of the contact depth. All of a renderer's lights share it, and so one texture binding. */
export class ContactMarch {
  private readonly idle = createDepthTarget('CascadeAtlas contact idle', 1).depthTexture;
  private readonly binding: Node;
  private readonly toView: Node<'mat4'>;
  private readonly projection: Node<'mat4'>;

  constructor(depth: ContactDepth, renderer: Renderer) {
    this.binding = depthBinding(this.idle, (camera) => depth.targetOf(camera)?.depthTexture);
    this.toView = matrixUniform((camera) => fromSurface(camera.matrixWorldInverse.clone(), camera));
    this.projection = matrixUniform((camera) => {
      const lens = depth.lensOf(camera);
      return lens?.projectionOf(lens.whole, renderer.reversedDepthBuffer);
    });
  }

  /** 1 unless a caster that the camera sees lies just towards the light. */
  visibility(surface: Surface, { towardsLight, texelMetres }: MapSample, distanceMetres: Node<'float'>): Node<'float'> {
    const inView = (vector: Node<'vec3'>): Node<'vec3'> => this.toView.mul(vec4(vector, 0)).xyz;
    const result = march({
      map: this.binding,
      projection: this.projection,
      position: inView(surface.position),
      normal: inView(surface.normal),
      towardsLight: inView(towardsLight),
      reach: distanceMetres.min(texelMetres.mul(LONGEST_TEXELS)),
    });
    return float(result as Node<'float'>);
  }

  dispose(): void {
    this.idle.dispose();
  }
}

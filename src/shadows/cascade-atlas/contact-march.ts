import { float, wgslFn } from 'three/tsl';
import type { Node, Renderer } from 'three/webgpu';
import { depthBinding } from '../core/depth-binding.ts';
import { createDepthTarget } from '../core/depth-target.ts';
import { type Receiver, unitNormal } from '../core/receiver.ts';
import { matrixUniform, vectorUniform } from '../core/uniforms.ts';
import { type ContactDepth, LEAST_MARCH_PIXELS } from './contact-depth.ts';
import type { MapSample } from './light-maps.ts';

/** A step is about this many pixels long, and the four pixels that it reads bridge the gap to the next. */
const STEP_PIXELS = 1.25;
const STEPS = { least: 3, most: 12 };
/** A surface stops the ray only this close in front of it. */
const WINDOW_STEPS = 2;
/** What a map misses is a few texels wide. A longer march, in a small world, would only widen the window. */
const LONGEST_TEXELS = 24;

/** The farthest of the four pixels around a point: no slope or silhouette can then pass for a hit. */
const viewDepthAround = (farthest: 'min' | 'max') =>
  wgslFn(`
  fn contactViewDepth(map: texture_depth_2d, mapSampler: sampler, uv: vec2f, projection: mat4x4f) -> f32 {
    let four = textureGather(map, mapSampler, uv);
    let stored = ${farthest}(${farthest}(four.x, four.y), ${farthest}(four.z, four.w));
    return (projection[3].z - stored * projection[3].w) / (projection[2].z - stored * projection[2].w);
  }`);

const MARCH_CODE = `
  fn contactMarch(
    map: texture_depth_2d, mapSampler: sampler, projection: mat4x4f, pixel: vec3f,
    position: vec3f, normal: vec3f, towardsLight: vec3f, reach: f32
  ) -> f32 {
    let pixelMetres = pixel.z * (projection[2].w * position.z + projection[3].w);
    let pixels = reach / pixelMetres;
    let strength = saturate(pixels / ${LEAST_MARCH_PIXELS}.0 - 1.0);
    if (strength <= 0.0 || dot(normal, towardsLight) <= 0.0) { return 1.0; }
    let steps = clamp(floor(pixels / ${STEP_PIXELS}), ${STEPS.least}.0, ${STEPS.most}.0);
    let stride = 1.0 / steps;
    let window = reach * stride * ${WINDOW_STEPS}.0;
    let clearance = min(0.5 * pixelMetres, 0.5 * window);
    let start = position + normal * clearance * 0.5;
    // Clip x, y and w, with y running down; and view depth.
    let flip = vec3f(0.5, -0.5, 1.0);
    let origin = vec4f((projection * vec4f(start, 1.0)).xyw * flip, -start.z);
    let ray = vec4f((projection * vec4f(towardsLight, 0.0)).xyw * flip, -towardsLight.z) * (reach * stride);
    var point = origin;
    var hitStep = 0;
    // The march has faded out at its end, so that is not read.
    for (var step = 1; step < ${STEPS.most}; step++) {
      point += ray;
      let gap = point.w - contactViewDepth(map, mapSampler, point.xy / point.z + 0.5, projection);
      if (gap > clearance && gap < window) { hitStep = step; }
      if (hitStep > 0 || step + 1 >= i32(steps)) { break; }
    }
    if (hitStep == 0) { return 1.0; }
    if (any(abs(point.xy) > pixel.xy * point.z)) { return 1.0; }
    // A receiver that the depth hides, behind glass or inside a shadow proxy, can learn nothing from it.
    if (origin.w - contactViewDepth(map, mapSampler, origin.xy / origin.z + 0.5, projection) > clearance) { return 1.0; }
    return 1.0 - strength * (1.0 - smoothstep(0.5, 1.0, f32(hitStep) * stride));
  }`;

/** The receivers' side of the contact depth. All of a renderer's lights share it, and so one texture binding. */
export class ContactMarch {
  private readonly idle = createDepthTarget('CascadeAtlas contact idle', 1).depthTexture;
  private readonly binding: Node;
  private readonly march: ReturnType<typeof wgslFn>;
  /** How far from the middle of the texture the outermost pixels' centres lie; a pixel's height at a clip w of 1; and whether w is always that. */
  private readonly pixel: Node<'vec4'>;
  private readonly projection: Node<'mat4'>;

  constructor(depth: ContactDepth, renderer: Renderer) {
    this.march = wgslFn(MARCH_CODE, [viewDepthAround(renderer.reversedDepthBuffer ? 'min' : 'max') as unknown as Node]);
    this.binding = depthBinding(this.idle, (camera) => depth.targetOf(camera)?.depthTexture);
    this.pixel = vectorUniform((camera) => {
      const { x1: width = 1, y1: height = 1 } = depth.lensOf(camera)?.whole ?? {};
      return [
        0.5 - 0.5 / width,
        0.5 - 0.5 / height,
        2 / (Math.abs(camera.projectionMatrix.elements[5]) * height),
        camera.projectionMatrix.elements[15],
      ];
    });
    this.projection = matrixUniform((camera) => {
      const lens = depth.lensOf(camera);
      return lens?.projectionOf(lens.whole, renderer.reversedDepthBuffer);
    });
  }

  /** Whether a march of this length spans enough pixels here to show. */
  shows({ position }: Receiver, distanceMetres: Node<'float'>): Node<'bool'> {
    const clipW = this.pixel.w.mul(position.z.add(1)).sub(position.z);
    return distanceMetres.greaterThan(clipW.mul(this.pixel.z).mul(LEAST_MARCH_PIXELS));
  }

  /** 1 unless a caster that the camera sees lies just towards the light. */
  visibility(
    surface: Receiver,
    { towardsLight, texelMetres }: MapSample,
    distanceMetres: Node<'float'>,
  ): Node<'float'> {
    const result = this.march({
      map: this.binding,
      mapSampler: this.binding,
      pixel: this.pixel.xyz,
      projection: this.projection,
      position: surface.position,
      normal: unitNormal(surface.across(), 1),
      towardsLight: towardsLight(),
      reach: distanceMetres.min(texelMetres().mul(LONGEST_TEXELS)),
    });
    return float(result as Node<'float'>);
  }

  dispose(): void {
    this.idle.dispose();
  }
}

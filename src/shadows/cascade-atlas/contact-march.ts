import { Break, float, If, Loop, smoothstep, vec4 } from 'three/tsl';
import { Matrix4, type Node, type NodeBuilder } from 'three/webgpu';
import { DepthBinding } from '../core/depth-reader.ts';
import type { Receiver } from '../core/receiver.ts';
import { matrixUniform, vectorUniform } from '../core/uniforms.ts';
import { type ContactDepth, LEAST_MARCH_PIXELS } from './contact-depth.ts';

type Float = Node<'float'>;

/** The maps' answer for one receiver. What is seldom needed is built in the branch that calls for it. */
export interface MapSample {
  /** 1 where the light arrives. */
  visibility: Float;
  /** A unit vector, in view space. */
  towardsLight(): Node<'vec3'>;
  /** The width of a texel there; 0 where no map reaches. */
  texelMetres(): Float;
  /** Multiplies the light's colour while the tint is shown. */
  tint?(): Node<'vec3'>;
}

/** A step is about this many pixels long, and the four pixels that it reads bridge the gap to the next. */
const STEP_PIXELS = 1.25;
const STEPS = { least: 3, most: 12 };
/** A surface stops the ray only this close in front of it. */
const WINDOW_STEPS = 2;
/** What a map misses is a few texels wide. A longer march, in a small world, would only widen the window. */
const LONGEST_TEXELS = 24;

/** The receivers' side of the contact depth. All of a renderer's lights share it, and so one texture binding. */
export class ContactMarch {
  private readonly binding: DepthBinding;
  /** The depth's width and height; a pixel's height at a clip w of 1; and whether w is always that. */
  private readonly screen: Node<'vec4'>;
  /** From view space to pixels and depth. */
  private readonly toPixels: Node<'mat4'>;
  /** What a metre towards the camera adds to z and w there. */
  private readonly nearer: Node<'vec4'>;

  constructor(depth: ContactDepth) {
    this.binding = new DepthBinding(1, (camera) => depth.viewOf(camera)?.targets[0].depthTexture);
    this.screen = vectorUniform((camera) => {
      const { x1: width = 1, y1: height = 1 } = depth.lensOf(camera)?.tile ?? {};
      const { elements } = camera.projectionMatrix;
      return [width, height, 2 / (Math.abs(elements[5]) * height), elements[15]];
    });
    this.toPixels = matrixUniform((camera) => {
      const lens = depth.lensOf(camera);
      if (!lens) return undefined;
      const [x, y] = [lens.tile.x1 / 2, lens.tile.y1 / 2];
      return new Matrix4().makeScale(x, -y, 1).setPosition(x, y, 0).multiply(lens.projection);
    });
    this.nearer = vectorUniform((camera) => depth.lensOf(camera)?.projection.elements.slice(10, 12) ?? []);
  }

  /** Whether a march of this length spans enough pixels here to show. */
  shows(surface: Receiver, distanceMetres: Float): Node<'bool'> {
    return distanceMetres.greaterThan(this.pixelMetres(surface).mul(LEAST_MARCH_PIXELS));
  }

  /** 1 unless a caster that the camera sees lies just towards the light. */
  visibility(builder: NodeBuilder, surface: Receiver, sample: MapSample, distanceMetres: Float): Float {
    const map = this.binding.reader(builder);
    const normal = surface.faceNormal();
    const towardsLight = sample.towardsLight().toVar();
    const reach = distanceMetres.min(sample.texelMetres().mul(LONGEST_TEXELS)).toVar();
    const pixelMetres = this.pixelMetres(surface).toVar();
    const pixels = reach.div(pixelMetres).toVar();
    const visibility = float(1).toVar();
    If(pixels.greaterThan(LEAST_MARCH_PIXELS).and(normal.dot(towardsLight).greaterThan(0)), () => {
      const steps = pixels.div(STEP_PIXELS).floor().clamp(STEPS.least, STEPS.most).toVar();
      const stepMetres = reach.div(steps).toVar();
      const window = stepMetres.mul(WINDOW_STEPS).toVar();
      const clearance = pixelMetres.min(window).mul(0.5).toVar();
      const origin = this.toPixels.mul(vec4(surface.position.add(normal.mul(clearance.mul(0.5))), 1)).toVar();
      const ray = this.toPixels.mul(vec4(towardsLight.mul(stepMetres), 0)).toVar();
      /** Whether all four pixels around a point are this much in front of it: no slope or silhouette then passes for a hit. */
      const isBehind = (point: Node<'vec4'>, metres: Float): Node<'bool'> => {
        const depth = point.zw.add(this.nearer.xy.mul(metres)).toVar();
        return map.compare(point.xy.div(point.w), depth.x.div(depth.y.max(1e-30))).equal(0);
      };
      const point = origin.toVar();
      // The march has faded out at its end, so that is not read.
      Loop({ start: 1, end: steps.toInt() }, ({ i }) => {
        point.addAssign(ray);
        If(isBehind(point, clearance), () => {
          If(isBehind(point, window).not(), () => {
            const pixel = point.xy.div(point.w).toVar();
            const isInView = pixel.min(this.screen.xy.sub(pixel)).greaterThan(0.5).all();
            // A receiver that the depth hides, behind glass or inside a shadow proxy, can learn nothing from it.
            If(isInView.and(isBehind(origin, clearance).not()), () => {
              const strength = pixels.div(LEAST_MARCH_PIXELS).sub(1).saturate();
              visibility.subAssign(strength.mul(smoothstep(0.5, 1, float(i).div(steps)).oneMinus()));
            });
            Break();
          });
        });
      });
    });
    return visibility;
  }

  dispose(): void {
    this.binding.dispose();
  }

  private pixelMetres({ position }: Receiver): Float {
    return this.screen.w.mul(position.z.add(1)).sub(position.z).mul(this.screen.z);
  }
}

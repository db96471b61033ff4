import * as nodeModule from 'shadowcheck:optional/three/addons/lights/SunLightNode.js';
import { float, normalWorld, positionView, renderGroup, uniform } from 'three/tsl';
import {
  type Camera,
  type Light,
  type LightShadow,
  type OrthographicCamera,
  Vector3,
  type Vector4,
  type WebGPURenderer,
} from 'three/webgpu';
import { sunRangesOf } from '../three/private-names.ts';
import { depthSpan } from './bounded-fit.ts';

// What `SunLight` needs under `WebGPURenderer` alone.

export interface SunShadow extends LightShadow<OrthographicCamera> {
  getCamera(cascade: number): OrthographicCamera;
  updateMatrices(light: Light, viewCamera?: Camera): void;
}
export type SunLight = Light & { shadow: SunShadow };
export type SunLightClass = (new () => SunLight) & { registerNode?(node: unknown): void };
interface LightLibrary {
  getLightNodeClass(light: SunLightClass): unknown;
  addLight(node: unknown, light: SunLightClass): void;
}

/** The slope bias stops growing at this cosine, where the light adds next to nothing. */
const GRAZING_COSINE = 0.05;

export function registerSunLight(renderer: WebGPURenderer, SunLight: SunLightClass): void {
  const SunLightNode = Reflect.get(nodeModule, 'SunLightNode');
  const library = renderer.library as unknown as LightLibrary;
  if (SunLight.registerNode) SunLight.registerNode(SunLightNode);
  else if (!library.getLightNodeClass(SunLight)) library.addLight(SunLightNode, SunLight);
}

/**
 * Both cascades share one `normalBias`, though the far texels are about four times as wide. It is set for the near
 * cascade, and this node gives the far one the same clearance from its own plane as depth bias.
 */
export function farCascadeBias(shadow: SunShadow) {
  const toSun = uniform(new Vector3()).setGroup(renderGroup);
  const [start, reach, offset, span, bias] = [0, 0, 0, 1, 0].map((value) => uniform(value).setGroup(renderGroup));
  const cosine = normalWorld.dot(toSun).clamp(GRAZING_COSINE, 1);
  const slopeMetres = reach.mul(cosine.mul(cosine).oneMinus().sqrt()).sub(offset).max(0).div(cosine);
  const isFar = float(positionView.z.negate().greaterThanEqual(start));
  Object.assign(shadow, { biasNode: bias.sub(slopeMetres.mul(isFar).div(span)) });
  return (direction: Vector3, reachMetres: number): void => {
    toSun.value.copy(direction);
    start.value = (sunRangesOf(shadow) as Vector4[])[1].x;
    reach.value = reachMetres;
    offset.value = shadow.normalBias;
    span.value = depthSpan(shadow.getCamera(1));
    bias.value = shadow.bias;
  };
}

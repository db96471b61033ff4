import type { LightShadow, OrthographicCamera } from 'three/webgpu';

/**
 * A shadow's settings as WebGL takes them. Those that come from a slider, a menu or markup are often text, with which
 * three works well enough that nobody notices.
 */
export function numbersOf({ camera, mapSize, radius, bias, normalBias, intensity = 1 }: LightShadow) {
  const { left = 0, right = 0, bottom = 0, top = 0, near, far } = camera as OrthographicCamera;
  return {
    mapSize: [Number(mapSize.x), Number(mapSize.y)] as [number, number],
    radius: Number(radius),
    bias: Number(bias),
    normalBias: Number(normalBias),
    intensity: Number(intensity),
    box: { left: +left, right: +right, bottom: +bottom, top: +top, near: +near, far: +far },
  };
}

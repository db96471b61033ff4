import { type DirectionalLight, type OrthographicCamera, type Scene, Vector3 } from 'three/webgpu';
import { derivedQuantity } from '../../model/result/quantity.ts';
import { poseOf } from '../three/camera-pin.ts';
import { depthRange, type Footprint, measureScene, type SceneBounds } from './scene-bounds.ts';
import { type KindContext, planned } from './sun-rig.ts';

/** Room around the casters at first, and once one has left it, as a share of the width. */
const FIRST_MARGIN = 0.08;
const GROWN_MARGIN = 0.3;
/** A caster this near the border, as a share of the width, has left: its filtered edge needs the rest. */
const BORDER = 0.01;

/** The square in which a caster can shade a receiver. Beyond it three treats everything as lit, which is right. */
function neededFootprint({ casters, receivers }: SceneBounds): Footprint {
  const box = casters.light.clone();
  const overlap = box.clone();
  overlap.min.z = -Infinity;
  overlap.max.z = Infinity;
  if (!overlap.intersect(receivers.light).isEmpty()) box.copy(overlap);
  const centre = box.getCenter(new Vector3());
  const size = box.getSize(new Vector3());
  return { x: centre.x, y: centre.y, width: Math.max(size.x, size.y) || 1 };
}

function holds(outer: Footprint, inner: Footprint): boolean {
  const slack = (outer.width * (1 - 2 * BORDER) - inner.width) / 2;
  return Math.abs(outer.x - inner.x) <= slack && Math.abs(outer.y - inner.y) <= slack;
}

/**
 * Keeps the sun's shadow camera over every caster. The map stays fixed in the world until a caster leaves it, and the
 * light is never moved: the scene may be driving it. Call the result each frame.
 */
export function boundedFit(scene: Scene, sun: DirectionalLight): () => Footprint {
  let footprint: Footprint | undefined;
  return () => {
    const bounds = measureScene(scene, sun);
    const needed = neededFootprint(bounds);
    if (!footprint || !holds(footprint, needed)) {
      footprint = { ...needed, width: needed.width * (1 + (footprint ? GROWN_MARGIN : FIRST_MARGIN)) };
    }
    const { top, bottom } = depthRange(bounds, footprint);
    const eye = new Vector3().setFromMatrixPosition(sun.matrixWorld).applyMatrix4(bounds.worldToLight);
    const half = footprint.width / 2;
    Object.assign(sun.shadow.camera, {
      left: footprint.x - half - eye.x,
      right: footprint.x + half - eye.x,
      bottom: footprint.y - half - eye.y,
      top: footprint.y + half - eye.y,
      near: eye.z - top,
      far: eye.z - bottom,
    }).updateProjectionMatrix();
    return footprint;
  };
}

export const depthSpan = (camera: OrthographicCamera): number => camera.far - camera.near;

const SMALLEST_MAP = 1024;
const LARGEST_MAP = 2048;

/** The world size of one pixel at the distance of the casters' centre. */
function pixelMetres({ renderer, built }: KindContext, sun: DirectionalLight): number {
  const { camera, scene } = built;
  const centre = measureScene(scene, sun).casters.world.getCenter(new Vector3());
  const isPerspective = camera.projectionMatrix.elements[15] === 0;
  const distance = isPerspective ? poseOf(camera).position.distanceTo(centre) || 1 : 1;
  return (2 * distance) / Math.abs(camera.projectionMatrix.elements[5]) / renderer.domElement.height;
}

/** The plan's map size, else the power of two that gives each of `tiles` by `tiles` maps two texels a pixel. */
export function boundedMapSize(context: KindContext, sun: DirectionalLight, width: number, tiles: number): number {
  const { plan, log } = context;
  if (plan.mapSize !== undefined) return planned(context, 'mapSize', plan.mapSize, 'the config');
  const pixel = pixelMetres(context, sun);
  const wanted = 2 ** Math.ceil(Math.log2(Math.max(SMALLEST_MAP, (2 * width) / pixel) / tiles));
  const mapSize = Math.min(LARGEST_MAP, wanted);
  log.numbers['topology.mapSize'] = derivedQuantity(
    mapSize,
    'texels',
    "two texels for each pixel at the casters' centre",
    'min(largest, pow(2, ceil(log2(max(smallest, 2 * width / pixel) / tiles))))',
    { smallest: SMALLEST_MAP, largest: LARGEST_MAP, width, pixel, tiles },
  );
  return mapSize;
}

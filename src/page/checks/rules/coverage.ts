import type { Object3D, OrthographicCamera } from 'three/webgpu';
import type { Triple } from '../../../model/config/plan.ts';
import type { Coverage, Shortfall } from '../../../model/evidence/rules.ts';
import { Surface } from '../../../model/geometry/surface.ts';
import { dot, moved, rowAt, transformed } from '../../../model/geometry/vector.ts';
import type { SurfaceReading } from '../../renderer/read-surface.ts';
import { casterBoxes, firstHit } from '../../three/caster-boxes.ts';
import type { ShadowLight } from '../../three/internals.ts';
import { csmSplitsOf } from '../../three/private-names.ts';
import { castersOf, nameOf } from '../../three/scene-graph.ts';
import { directionTo } from './light-facts.ts';
import { builtNodeOf, shadowOf } from './stock-nodes.ts';

/** Enough to see a fault that covers a fifth of a percent of the picture. */
const SAMPLES = 2500;

/** One pixel of a receiver. */
interface Sample {
  position: Triple;
  normal: Triple;
  viewDepth: number;
  pixelMetres: number;
  receiver: Object3D;
}

export interface SampledPicture {
  sampledPixels: number;
  receivers: Sample[];
}

export function samplePicture({ data, draws }: SurfaceReading): SampledPicture {
  const surface = new Surface(data);
  const stride = Math.max(1, Math.round(Math.sqrt(surface.pixels / SAMPLES)));
  const picture: SampledPicture = { sampledPixels: 0, receivers: [] };
  for (let y = stride >> 1; y < surface.height; y += stride) {
    for (let x = stride >> 1; x < surface.width; x += stride) {
      const pixel = y * surface.width + x;
      const receiver = draws[surface.drawAt(pixel)]?.owner.object;
      picture.sampledPixels++;
      if (!receiver?.receiveShadow) continue;
      picture.receivers.push({
        position: surface.positionAt(pixel),
        normal: surface.faceNormalAt(pixel),
        viewDepth: surface.depthAt(pixel),
        pixelMetres: surface.pixelWidthAt(pixel),
        receiver,
      });
    }
  }
  return picture;
}

/** The cameras of the maps that a receiver at this view depth looks up. */
function mapCameras(light: ShadowLight, viewDepth: number): OrthographicCamera[] {
  const { csm, parts } = builtNodeOf(light);
  const cameras = (parts.length > 0 ? parts : [light]).map((each) => shadowOf(each).camera);
  if (!csm) return cameras;
  const { near, far } = csm.camera;
  const share = (viewDepth - near) / (Math.min(csm.maxFar, far) - near);
  const splits = csmSplitsOf(csm);
  return cameras.filter((_, index) => splits[index].x <= share && share < splits[index].y);
}

/** How far outside the map's sides a point of the camera's view space is, in halves of the map; negative inside. */
function outsideShare({ projectionMatrix: { elements } }: OrthographicCamera, inView: Triple): number {
  const w = rowAt(elements, 3, inView);
  if (w <= 0) return Infinity;
  return Math.max(Math.abs(rowAt(elements, 0, inView)), Math.abs(rowAt(elements, 1, inView))) / w - 1;
}

function count(shortfall: Shortfall, metres: number, receiver: Object3D, caster?: Object3D): void {
  shortfall.pixels++;
  if (metres <= shortfall.metres) return;
  Object.assign(shortfall, { metres, receiver: nameOf(receiver), caster: caster && nameOf(caster) });
}

/** Which of the picture's receivers a stock map, Tile or CSM fails to cover. Lost shadows are sought under CSM only. */
export function coverageOf(
  light: ShadowLight,
  scene: Object3D,
  { sampledPixels, receivers }: SampledPicture,
): Coverage {
  const none = (): Shortfall => ({ pixels: 0, metres: 0 });
  const coverage = {
    sampledPixels,
    beyondFar: none(),
    lostBeyondFar: none(),
    lostBeforeNear: none(),
    lostOutsideSides: none(),
  };
  const toLight = directionTo(light).toArray();
  const boxes = builtNodeOf(light).csm ? casterBoxes(castersOf(scene)) : [];
  for (const { position, normal, viewDepth, pixelMetres, receiver } of receivers) {
    if (dot(normal, toLight) <= 0) continue;
    // Started a little off the surface, the ray does not meet a flat receiver that casts.
    const hit = firstHit(boxes, moved(position, normal, pixelMetres / 2), toLight);
    for (const camera of mapCameras(light, viewDepth)) {
      const inView = transformed(camera.matrixWorldInverse.elements, position);
      const depth = -inView[2];
      const outside = outsideShare(camera, inView);
      if (outside <= 0 && depth > camera.far) count(coverage.beyondFar, depth - camera.far, receiver);
      if (!hit) continue;
      if (outside > 0) {
        count(coverage.lostOutsideSides, (outside * (camera.right - camera.left)) / 2, receiver, hit.caster);
      } else if (depth > camera.far) {
        count(coverage.lostBeyondFar, depth - camera.far, receiver, hit.caster);
      } else if (depth - hit.metres < camera.near) {
        count(coverage.lostBeforeNear, camera.near - depth + hit.metres, receiver, hit.caster);
      }
    }
  }
  return coverage;
}

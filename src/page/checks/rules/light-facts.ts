import type { Object3D, OrthographicCamera, Vector3, WebGPURenderer } from 'three/webgpu';
import type { LightFacts, ShadowSettings } from '../../../model/evidence/rules.ts';
import { threshold } from '../../../model/thresholds.ts';
import type { Director } from '../../stage/director.ts';
import type { CsmNode, ShadowLight } from '../../three/internals.ts';
import { lightNodeClassOf } from '../../three/private-names.ts';
import { clipDepthRange } from '../../three/projection.ts';
import { castersOf, lightNameOf, nameOf } from '../../three/scene-graph.ts';
import { numbersOf } from '../../three/shadow-numbers.ts';
import { type BuiltNode, builtNodeOf, shadowOf, type TileNode } from './stock-nodes.ts';

const UNSIGNED_BYTE_TYPE = 1009;
const NAMES_KEPT = 3;

const placeOf = (object: Object3D): Vector3 => object.position.clone().setFromMatrixPosition(object.matrixWorld);

function typeOf(light: ShadowLight): LightFacts['type'] {
  if ('isSunLight' in light) return 'sun';
  if ('isPointLight' in light) return 'point';
  return 'isSpotLight' in light ? 'spot' : 'directional';
}

/** As three takes it: from world matrices, updated or not. A SunLight has no target and shines at the origin. */
export function directionTo(light: ShadowLight): Vector3 {
  return light.target ? placeOf(light).sub(placeOf(light.target)).normalize() : placeOf(light).normalize();
}

function settingsOf(light: ShadowLight): ShadowSettings {
  const { camera, autoUpdate, ...shadow } = shadowOf(light);
  const { mapSize, radius, bias, normalBias, box } = numbersOf(light.shadow);
  return {
    mapSize,
    radius,
    bias,
    normalBias,
    near: box.near,
    far: box.far,
    extentMetres: camera.isOrthographicCamera ? [camera.right - camera.left, camera.top - camera.bottom] : null,
    hasFilterNode: Boolean(shadow.filterNode),
    hasBiasNode: Boolean(shadow.biasNode),
    hasWideMapType: (shadow.mapType ?? UNSIGNED_BYTE_TYPE) !== UNSIGNED_BYTE_TYPE,
    autoUpdate: Boolean(autoUpdate),
  };
}

function hasStaleProjection(camera: OrthographicCamera): boolean {
  const { left, right, top, bottom, near, far, zoom, projectionMatrix } = camera;
  const { elements } = projectionMatrix;
  const ratios = [
    (elements[0] * (right - left)) / (2 * zoom),
    (elements[5] * (top - bottom)) / (2 * zoom),
    (elements[10] * (far - near)) / clipDepthRange(camera),
  ];
  return ratios.some((ratio) => Math.abs(Math.abs(ratio) - 1) > threshold('rules.projectionDrift'));
}

function hasStaleMapSize({ shadow }: ShadowLight): boolean {
  const { map, mapSize } = shadow;
  if (!map) return false;
  // A cube's faces are square, and only the width is read.
  if ('isWebGLCubeRenderTarget' in map) return Math.abs(map.width - mapSize.x) >= 1;
  const { x, y } = shadow.getFrameExtents();
  return Math.abs(map.width - mapSize.x * x) >= 1 || Math.abs(map.height - mapSize.y * y) >= 1;
}

function turnDegrees(light: ShadowLight, [part]: ShadowLight[]): number {
  if (!part?.target) return 0;
  // On r185 CSM has just moved its lights, and their matrices are a frame behind.
  for (const object of [part, part.target]) object.updateWorldMatrix(true, false);
  return (directionTo(part).angleTo(directionTo(light)) * 180) / Math.PI;
}

function csmFacts(csm: CsmNode): LightFacts['csm'] {
  const { camera, cascades, lightMargin, maxFar } = csm;
  const [fitted] = csm.mainFrustum.vertices.far;
  const depth = Math.min(maxFar, camera.far);
  const corner = fitted.clone().set(1, 1, 0.5).applyMatrix4(camera.projectionMatrixInverse);
  if (camera.isPerspectiveCamera) corner.multiplyScalar(depth / -corner.z);
  return { cascadeCount: cascades, lightMargin, frustumDrift: corner.setZ(-depth).distanceTo(fitted) / depth };
}

function tileFacts({ config, cameraArray }: TileNode, { stage, camera }: Director): LightFacts['tile'] {
  const unseen = castersOf(stage.scene).filter(
    ({ layers }) => layers.test(camera.layers) && !layers.test(cameraArray.layers),
  );
  const { width, height } = config.resolution;
  return { resolution: [width, height], unseenCasters: unseen.slice(0, NAMES_KEPT).map(nameOf) };
}

function builtKind({ node, csm, tile }: BuiltNode): LightFacts['built'] {
  if (csm) return 'csm';
  if (tile) return 'tile';
  if (!node) return 'none';
  return node.isShadowNode ? 'stock' : 'custom';
}

/** `WebGLRenderer` needs none. r186 keeps a light's node class in the renderer's library; later revisions keep it on the light's class. */
function isRegistered(light: ShadowLight, { stage }: Director): boolean {
  if ('isWebGLRenderer' in stage.renderer) return true;
  const library = (stage.renderer as WebGPURenderer).library as unknown as {
    getLightNodeClass?(type: unknown): unknown;
  };
  return Boolean(lightNodeClassOf(light) ?? library.getLightNodeClass?.(light.constructor));
}

/** How one shadow-casting light is set up now. */
export function lightFacts(light: ShadowLight, director: Director): LightFacts {
  const { shadowNode, camera } = shadowOf(light);
  const built = builtNodeOf(light);
  const { node, parts, csm, tile } = built;
  const { target } = light;
  const type = typeOf(light);
  return {
    name: lightNameOf(light),
    type,
    intensity: Number(light.intensity),
    toLight: type === 'directional' || type === 'sun' ? directionTo(light).toArray() : null,
    layers: camera.layers.mask,
    attached: shadowNode ? 'node' : shadowNode === null ? 'null' : 'undefined',
    built: builtKind(built),
    isAttachedBuilt: shadowNode === node,
    isDisposed: node?.isShadowNode === true && node.shadowMap === null,
    isRegistered: type !== 'sun' || isRegistered(light, director),
    shadow: settingsOf(light),
    parts: parts.map(settingsOf),
    partsTurnedDegrees: turnDegrees(light, parts),
    targetLagMetres: target && !target.parent ? placeOf(target).distanceTo(target.position) : 0,
    hasStaleProjection: type === 'directional' && node?.isShadowNode === true && hasStaleProjection(camera),
    hasStaleMapSize: hasStaleMapSize(light),
    csm: csm && csmFacts(csm),
    tile: tile && tileFacts(tile, director),
  };
}

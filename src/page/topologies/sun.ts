import * as lightModule from 'shadowcheck:optional/three/addons/lights/SunLight.js';
import * as nodeModule from 'shadowcheck:optional/three/addons/lights/SunLightNode.js';
import { float, normalWorld, positionView, renderGroup, uniform } from 'three/tsl';
import {
  type Camera,
  type DirectionalLight,
  type Light,
  type LightShadow,
  type OrthographicCamera,
  type PerspectiveCamera,
  Vector3,
  type Vector4,
} from 'three/webgpu';
import { PageProblem } from '../runtime/page-problem.ts';
import { sunRangesOf } from '../three/private-names.ts';
import { biasMap, logMap, reachTexels } from './bias.ts';
import { depthSpan } from './bounded-fit.ts';
import { revision } from './filter.ts';
import { measureScene } from './scene-bounds.ts';
import { followedDistance } from './shadow-distance.ts';
import { biasSettings, findSun, inheritIntent, type KindContext, planned, prepareCamera } from './sun-rig.ts';
import type { AppliedTopology } from './topology.ts';

interface SunShadow extends LightShadow<OrthographicCamera> {
  getCamera(cascade: number): OrthographicCamera;
  updateMatrices(light: Light, viewCamera?: Camera): void;
}
type SunLight = Light & { shadow: SunShadow };
type SunLightClass = (new () => SunLight) & { registerNode?(node: unknown): void };
interface LightLibrary {
  getLightNodeClass(light: SunLightClass): unknown;
  addLight(node: unknown, light: SunLightClass): void;
}

/** The last cascade fades out over up to this share of the distance. */
const FADE_SHARE = 0.1;
/** The slope bias stops growing at this cosine, where the light adds next to nothing. */
const GRAZING_COSINE = 0.05;

function createSunLight({ renderer, filter, plan }: KindContext): SunLight {
  const SunLight = Reflect.get(lightModule, 'SunLight') as SunLightClass | undefined;
  const SunLightNode = Reflect.get(nodeModule, 'SunLightNode');
  if (!SunLight) throw new PageProblem('unsupported', `three r${revision} has no SunLight: it came with r186.`);
  if (filter === 'vsm') throw new PageProblem('unsupported', 'SunLight cannot do VSM.', "Use the filter 'pcf'.");
  if ((plan.cascades ?? 2) !== 2) {
    throw new PageProblem('unsupported', `SunLight has 2 cascades, not ${plan.cascades}.`, 'Use the kind `csm`.');
  }
  const library = renderer.library as unknown as LightLibrary;
  if (SunLight.registerNode) SunLight.registerNode(SunLightNode);
  else if (!library.getLightNodeClass(SunLight)) library.addLight(SunLightNode, SunLight);
  return new SunLight();
}

/**
 * Both cascades share one `normalBias`, though the far texels are about four times as wide. It is set for the near
 * cascade, and this node gives the far one the same clearance from its own plane as depth bias.
 */
function farCascadeBias(shadow: SunShadow) {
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

/** three's SunLight in place of the scene's sun, whose direction, colour and intensity it follows. */
export function applySun(context: KindContext): AppliedTopology {
  const { built, plan, log, filter } = context;
  const light = createSunLight(context);
  const found = findSun(built.scene, plan.light);
  if (found.isSunLight) {
    log.notes.push("The scene's sun is a SunLight already, so it is left as authored.");
    return {};
  }
  const source = found as DirectionalLight;
  const { shadow } = light;
  const mapSize = planned(context, 'mapSize', 1024, "three's default for each of the two cascades");
  shadow.mapSize.setScalar(mapSize);
  inheritIntent(context, source.shadow, shadow);
  prepareCamera(context, shadow.camera);
  Object.assign(light, { name: source.name, castShadow: true, color: source.color, layers: source.layers });
  Object.assign(source, { visible: false, castShadow: false });
  built.scene.add(light);

  const distanceFor = followedDistance(context);
  const settings = biasSettings(context);
  const setFarBias = plan.bias === undefined ? farCascadeBias(shadow) : undefined;
  const insetMapSize = mapSize - 2 * (Math.ceil(shadow.radius) + 1);
  const texelMetres = (cascade: number) => (2 * shadow.getCamera(cascade).right) / insetMapSize;

  const beforeRender = (camera = built.camera) => {
    prepareCamera(context, camera);
    const bounds = measureScene(built.scene, source);
    light.position.setFromMatrixColumn(bounds.lightToWorld, 2);
    light.intensity = source.intensity;
    light.updateMatrixWorld();
    camera.updateWorldMatrix(true, false);
    shadow.camera.near = (camera as PerspectiveCamera).near;
    shadow.camera.far = distanceFor(bounds, camera) / (1 - FADE_SHARE);
    shadow.updateMatrices(light, camera);
    biasMap(shadow, texelMetres(0), depthSpan(shadow.getCamera(0)), settings);
    setFarBias?.(light.position, reachTexels(filter, shadow.radius) * texelMetres(1));
  };
  beforeRender();
  logMap(log, 'topology.cascade0', shadow, shadow.getCamera(0), settings, insetMapSize);
  return { beforeRender, dispose: () => light.dispose() };
}

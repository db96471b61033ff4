import * as lightModule from 'shadowcheck:optional/three/addons/lights/SunLight.js';
import type { DirectionalLight, PerspectiveCamera } from 'three/webgpu';
import { PageProblem } from '../runtime/page-problem.ts';
import { updateCamera } from '../three/camera-pin.ts';
import { biasMap, logMap, reachTexels } from './bias.ts';
import { depthSpan } from './bounded-fit.ts';
import { isClassic } from './filter.ts';
import { measureScene } from './scene-bounds.ts';
import { followedDistance } from './shadow-distance.ts';
import { farCascadeBias, registerSunLight, type SunLight, type SunLightClass } from './sun-node.ts';
import {
  biasSettings,
  findSun,
  inheritIntent,
  type KindContext,
  planned,
  prepareCamera,
  replaceSun,
} from './sun-rig.ts';
import type { AppliedTopology } from './topology.ts';

/** The last cascade fades out over up to this share of the distance. */
const FADE_SHARE = 0.1;

function createSunLight({ renderer, filter, plan }: KindContext): SunLight {
  const SunLight = Reflect.get(lightModule, 'SunLight') as SunLightClass;
  if (filter === 'vsm') throw new PageProblem('unsupported', 'SunLight cannot do VSM.', "Use the filter 'pcf'.");
  if ((plan.cascades ?? 2) !== 2) {
    throw new PageProblem('unsupported', `SunLight has 2 cascades, not ${plan.cascades}.`, 'Use the kind `csm`.');
  }
  if (!isClassic(renderer)) registerSunLight(renderer, SunLight);
  return new SunLight();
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
  const followSun = replaceSun(source, [light]);
  built.scene.add(light);

  const distanceFor = followedDistance(context);
  const settings = biasSettings(context);
  const setFarBias = plan.bias === undefined && !isClassic(context.renderer) ? farCascadeBias(shadow) : undefined;
  const insetMapSize = mapSize - 2 * (Math.ceil(shadow.radius) + 1);
  const texelMetres = (cascade: number) => (2 * shadow.getCamera(cascade).right) / insetMapSize;
  // Where nothing can give the far cascade a bias of its own, the two share one that lies between their needs.
  const biasedTexel = () => (isClassic(context.renderer) ? Math.sqrt(texelMetres(0) * texelMetres(1)) : texelMetres(0));

  const beforeRender = (camera = built.camera) => {
    prepareCamera(context, camera);
    const bounds = measureScene(built.scene, source);
    light.position.setFromMatrixColumn(bounds.lightToWorld, 2);
    followSun();
    light.updateMatrixWorld();
    updateCamera(camera);
    shadow.camera.near = (camera as PerspectiveCamera).near;
    shadow.camera.far = distanceFor(bounds, camera) / (1 - FADE_SHARE);
    shadow.updateMatrices(light, camera);
    biasMap(shadow, biasedTexel(), depthSpan(shadow.getCamera(0)), settings);
    setFarBias?.(light.position, reachTexels(filter, shadow.radius) * texelMetres(1));
  };
  beforeRender();
  logMap(log, 'topology.cascade0', shadow, shadow.getCamera(0), settings, insetMapSize, biasedTexel());
  return { beforeRender, dispose: () => light.dispose() };
}

import type { DirectionalLight, PerspectiveCamera, PointLight, SpotLight } from 'three/webgpu';
import { authoredQuantity, derivedQuantity } from '../../model/result/quantity.ts';
import { borderTexels, fitFootprint, kernelRadiusTexels } from '../../shadows/cascade-atlas/footprint.ts';
import { VISIBILITY_SCHEMA } from '../../shadows/cascade-atlas/settings.ts';
import { cascadeRanges } from '../../shadows/cascade-atlas/splits.ts';
import { depthBiasMetres } from '../../shadows/core/filter.ts';
import { LightBasis, sunDirection } from '../../shadows/core/light-basis.ts';
import { viewSlice } from '../../shadows/core/view-slice.ts';
import {
  type AtlasShadowNode,
  CachedPointShadowNode,
  CachedSpotShadowNode,
  CascadeAtlasShadowNode,
} from '../../shadows/index.ts';
import { requireDepthOnly } from './depth-only.ts';
import { fixedDistance } from './shadow-distance.ts';
import { forgetBuiltShadow, type KindContext, type NodeShadow, planned, takeOverSun } from './sun-rig.ts';
import type { AppliedTopology } from './topology.ts';

type Options = Record<string, unknown>;

/**
 * The cascade atlas of `shadowcheck/shadows` on the sun, and its companions on the spot and point lights that cast
 * and have no node of their own. A scene that has such lights needs no sun.
 */
export function applyCascadeAtlas(context: KindContext): AppliedTopology {
  const { built, plan } = context;
  requireDepthOnly(context, 'The cascade atlas');
  const { companions = true, ...given } = plan.options ?? {};
  const options: Options = { depthBias: plan.bias, normalBias: plan.normalBias, ...given };

  const lamps: (SpotLight | PointLight)[] = [];
  let hasSun = plan.light !== undefined;
  built.scene.traverseVisible((object) => {
    const lamp = object as SpotLight | PointLight;
    if (!object.castShadow || !('isLight' in object)) return;
    if (!('isSpotLight' in object || 'isPointLight' in object)) hasSun = true;
    else if (companions && !(lamp.shadow as NodeShadow).shadowNode) lamps.push(lamp);
  });

  const nodes = hasSun || lamps.length === 0 ? [attachSun(context, options)] : [];
  const all: AtlasShadowNode[] = [...nodes, ...lamps.map((lamp) => attachLamp(context, lamp, options))];
  for (const name of ['depthBias', 'slopeBias', 'normalBias', 'contactDistance'] as const) {
    const source = options[name] === undefined ? "the node's default" : 'the config';
    context.log.numbers[`topology.${name}`] = authoredQuantity(all[0].settings[name], 'm', source);
  }
  return {
    dispose() {
      for (const node of all) node.dispose();
    },
  };
}

function attachSun(context: KindContext, options: Options): CascadeAtlasShadowNode {
  const sun = takeOverSun(context);
  const node = new CascadeAtlasShadowNode(sun, {
    distance: fixedDistance(context, sun),
    cascades: planned(context, 'cascades', 4, 'one for each quadrant of the atlas'),
    mapSize: planned(context, 'mapSize', 1024, 'the size of a cascade of `csm`'),
    ...options,
  });
  (sun.shadow as NodeShadow).shadowNode = node;
  logFootprints(context, sun, node);
  return node;
}

function attachLamp(context: KindContext, lamp: SpotLight | PointLight, options: Options): AtlasShadowNode {
  forgetBuiltShadow(context, lamp as unknown as DirectionalLight);
  const shared = Object.entries(options).filter(([name]) => name in VISIBILITY_SCHEMA);
  const own = { radius: context.plan.radius, ...Object.fromEntries(shared) };
  const node = 'isSpotLight' in lamp ? new CachedSpotShadowNode(lamp, own) : new CachedPointShadowNode(lamp, own);
  (lamp.shadow as NodeShadow).shadowNode = node;
  return node;
}

/** Records each cascade's texel for the scene's camera, and the bias that a texel of that width calls for. */
function logFootprints({ built, log }: KindContext, sun: DirectionalLight, node: CascadeAtlasShadowNode): void {
  const camera = built.camera as PerspectiveCamera;
  const basis = new LightBasis(sunDirection(sun));
  const mapSize = sun.shadow.mapSize.width;
  const border = borderTexels(kernelRadiusTexels(sun.shadow.radius, mapSize));
  const texels = depthBiasMetres(1, 0);
  for (const [index, { from, to }] of cascadeRanges(camera, node.settings).entries()) {
    const texel = fitFootprint(null, viewSlice(camera, basis, from, to), mapSize, border).texelMetres;
    const inputs = { width: texel * mapSize, mapSize };
    const prefix = `topology.cascade${index}`;
    log.numbers[`${prefix}.texel`] = derivedQuantity(texel, 'm', 'the fitted cascade', 'width / mapSize', inputs);
    log.numbers[`${prefix}.footprintBias`] = derivedQuantity(
      texels * texel,
      'm',
      'the least depth bias that this texel allows',
      'texels * texel',
      { texels, texel },
    );
  }
}

import { TileShadowNode } from 'three/addons/tsl/shadows/TileShadowNode.js';
import * as TSL from 'three/tsl';
import type { Camera, DirectionalLight, Material } from 'three/webgpu';
import { PageProblem } from '../runtime/page-problem.ts';
import { threeRevision } from '../three/internals.ts';
import { partNodesOf, renderContextsOf } from '../three/private-names.ts';
import { biasMap, logMap } from './bias.ts';
import { boundedFit, boundedMapSize, depthSpan } from './bounded-fit.ts';
import { biasSettings, type KindContext, type NodeShadow, planned, prepareCamera, takeOverSun } from './sun-rig.ts';
import type { AppliedTopology } from './topology.ts';

interface TileInternals {
  lights: DirectionalLight[];
  cameraArray: Camera;
  init(builder: unknown): void;
  dispose(): void;
  disposeShadowMaterial?(): void;
}

interface RendererInternals {
  backend: { get(context: object): { layerDescriptors?: unknown } };
}

function refuseBrokenCombinations({ renderer, filter }: KindContext): void {
  const revision = threeRevision();
  const refuse = (what: string, hint: string) => {
    throw new PageProblem('unsupported', `TileShadowNode cannot do ${what} on three r${revision}.`, hint);
  };
  if (filter === 'vsm') refuse('VSM', "Use the filter 'pcf'.");
  if (renderer.reversedDepthBuffer && revision < 187) refuse('reversed depth', 'Use normal depth, or r187 or later.');
  if (renderer.shadowMap.transmitted && revision < 188) refuse('transmitted colour', 'Use r188 or later.');
}

/** Before r187 the node keeps its depth material, and the backend would draw the next node's tiles into the old array. */
function releaseLeftovers({ renderer }: KindContext, node: TileInternals, sun: DirectionalLight): void {
  if (node.disposeShadowMaterial) node.disposeShadowMaterial();
  else (Reflect.get(TSL, 'getShadowMaterial') as (light: DirectionalLight) => Material)(sun).dispose();
  const { backend } = renderer as unknown as RendererInternals;
  for (const context of renderContextsOf(renderer)) backend.get(context).layerDescriptors = undefined;
}

/** The map of `single`, split into layers of one array. */
export function applyTile(context: KindContext): AppliedTopology {
  refuseBrokenCombinations(context);
  const { scene, camera } = context.built;
  const sun = takeOverSun(context);
  const { shadow } = sun;
  const refit = boundedFit(scene, sun);
  const tiles = planned(context, 'tiles', 2, "the smallest grid, and three's default");
  const mapSize = boundedMapSize(context, sun, refit().width, tiles);
  shadow.mapSize.setScalar(mapSize);

  const node = new TileShadowNode(sun, { tilesX: tiles, tilesY: tiles }) as unknown as TileInternals;
  (shadow as NodeShadow).shadowNode = node;
  const init = node.init.bind(node);
  node.init = (builder) => {
    init(builder);
    // Before r187 the array camera that culls the casters sees layer 0 alone.
    node.cameraArray.layers.mask = shadow.camera.layers.mask > 1 ? shadow.camera.layers.mask : camera.layers.mask;
    for (const tile of node.lights) {
      // The node gives its lights world positions, yet hangs them under the sun's parent.
      scene.add(tile, tile.target);
      prepareCamera(context, tile.shadow.camera);
    }
  };

  const settings = biasSettings(context);
  const beforeRender = () => {
    const texelMetres = refit().width / tiles / mapSize;
    for (const light of [sun, ...node.lights]) biasMap(light.shadow, texelMetres, depthSpan(shadow.camera), settings);
  };
  beforeRender();
  logMap(context.log, 'topology', shadow, shadow.camera, settings, mapSize * tiles);
  return {
    beforeRender,
    dispose() {
      for (const tile of partNodesOf(node)) tile.dispose();
      node.dispose();
      sun.dispose();
      if (threeRevision() < 187) releaseLeftovers(context, node, sun);
    },
  };
}

import { CSMShadowNode } from 'three/addons/csm/CSMShadowNode.js';
import { Fn, normalView } from 'three/tsl';
import { type Camera, DirectionalLight, type Node, Vector3 } from 'three/webgpu';
import { intercept } from '../runtime/intercept.ts';
import { initCsm, partNodesOf } from '../three/private-names.ts';
import { biasMap, logMap, reachTexels } from './bias.ts';
import { depthRange, measureScene } from './scene-bounds.ts';
import { followedDistance } from './shadow-distance.ts';
import { biasSettings, type KindContext, type NodeShadow, planned, prepareCamera, takeOverSun } from './sun-rig.ts';
import type { AppliedTopology } from './topology.ts';

interface CsmInternals {
  camera: Camera;
  maxFar: number;
  lightMargin: number;
  lights: DirectionalLight[];
  setup(builder: unknown): Node;
  updateFrustums(): void;
  updateBefore(): void;
  dispose(): void;
}

/** three's CSMShadowNode, with what it leaves to its user: each cascade's depth range and bias, and disposal. */
export function applyCsm(context: KindContext): AppliedTopology {
  const { renderer, built, log, filter } = context;
  const { scene } = built;
  const sun = takeOverSun(context);
  const cascades = planned(context, 'cascades', 4, 'with practical splits, each texel is about twice the one before');
  const mapSize = planned(context, 'mapSize', 1024, 'four such maps hold as many texels as one of 2048');
  sun.shadow.mapSize.setScalar(mapSize);

  // The node reads its light's local position as a world one. This stand-in keeps that true under any parent.
  const standIn = Object.assign(new DirectionalLight(), { shadow: sun.shadow, parent: scene, name: sun.name });
  const node = new CSMShadowNode(standIn, { cascades }) as unknown as CsmInternals;
  (sun.shadow as NodeShadow).shadowNode = node;
  // A variable is assigned where it is first read. An app's material never reads our copy of three's normal, which
  // would then be assigned in the first cascade's branch alone.
  intercept(node, 'setup', (setup, [builder]) =>
    Fn(() => {
      normalView.toStack();
      return setup(builder);
    })(),
  );
  prepareCamera(context, built.camera);
  initCsm(node, built.camera, renderer);
  for (const cascade of node.lights) prepareCamera(context, cascade.shadow.camera);

  const distanceFor = followedDistance(context);
  const settings = biasSettings(context);
  // The node fits each slice exactly: snapping, the normal offset and the filter all read beyond that.
  const growth = mapSize / (mapSize - 2 * (1 + 2 * reachTexels(filter, sun.shadow.radius)));

  const beforeRender = (camera = built.camera) => {
    prepareCamera(context, camera);
    node.camera = camera;
    const bounds = measureScene(scene, sun);
    camera.updateWorldMatrix(true, false);
    standIn.position.setFromMatrixColumn(bounds.lightToWorld, 2);
    node.maxFar = distanceFor(bounds, camera);
    node.lightMargin = node.maxFar;
    node.updateFrustums();
    for (const { shadow } of node.lights) {
      const half = shadow.camera.right * growth;
      Object.assign(shadow.camera, { left: -half, right: half, bottom: -half, top: half });
    }
    // On r185 the node places its lights after the maps are drawn, a frame late.
    node.updateBefore();
    for (const cascade of node.lights) {
      const { shadow } = cascade;
      const eye = new Vector3().copy(cascade.position).applyMatrix4(bounds.worldToLight);
      const width = 2 * shadow.camera.right;
      const { top, bottom } = depthRange(bounds, { x: eye.x, y: eye.y, width });
      Object.assign(shadow.camera, { near: eye.z - top, far: eye.z - bottom }).updateProjectionMatrix();
      biasMap(shadow, width / mapSize, top - bottom, settings);
    }
  };
  beforeRender();
  for (const [index, { shadow }] of node.lights.entries()) {
    logMap(log, `topology.cascade${index}`, shadow, shadow.camera, settings);
  }
  return {
    beforeRender,
    dispose() {
      for (const cascade of partNodesOf(node)) cascade.dispose();
      node.dispose();
      sun.dispose();
    },
  };
}

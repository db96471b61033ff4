import { CSMShadowNode } from 'three/addons/csm/CSMShadowNode.js';
import { Fn, normalView } from 'three/tsl';
import { DirectionalLight, type Node } from 'three/webgpu';
import { intercept } from '../runtime/intercept.ts';
import { initCsm, partNodesOf } from '../three/private-names.ts';
import { type Csm, fitCascades, plannedCascades } from './cascades.ts';
import { type KindContext, type NodeShadow, prepareCamera, takeOverSun } from './sun-rig.ts';
import type { AppliedTopology } from './topology.ts';

interface CsmInternals extends Csm {
  setup(builder: unknown): Node;
  updateBefore(): void;
  dispose(): void;
}

/** three's CSMShadowNode, with the disposal that it leaves to its user. */
export function applyCsmNode(context: KindContext): AppliedTopology {
  const { renderer, built } = context;
  const { scene } = built;
  const sun = takeOverSun(context);
  const { cascades, mapSize } = plannedCascades(context);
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

  const refit = fitCascades(context, sun, node, (toSun) => {
    standIn.position.copy(toSun);
    // On r185 the node places its lights after the maps are drawn, a frame late.
    node.updateBefore();
  });
  return {
    beforeRender(camera = built.camera) {
      prepareCamera(context, camera);
      refit(camera);
    },
    dispose() {
      for (const cascade of partNodesOf(node)) cascade.dispose();
      node.dispose();
      sun.dispose();
    },
  };
}

import type { Mesh, Object3D, OrthographicCamera, WebGPURenderer } from 'three/webgpu';
import { assign, type Change, keyOfChange } from '../../../model/result/change.ts';
import { builtShadowNode } from '../../renderer/shadow-terms.ts';
import type { Stage } from '../../stage/stage.ts';
import { materialsOf } from '../../three/caster-state.ts';
import { asCsm, type ShadowLight } from '../../three/internals.ts';
import { partNodesOf } from '../../three/private-names.ts';
import { shadowLightsOf } from '../../three/scene-graph.ts';

/** The lights of the `CSM` addon's cascades, or else the light alone. */
const cascadesOf = (light: ShadowLight): ShadowLight[] =>
  (builtShadowNode(light) as { cascades?: { splits?: unknown }; lights: ShadowLight[] } | undefined)?.cascades?.splits
    ? Reflect.get(builtShadowNode(light) as object, 'lights')
    : [light];

const meshesUnder = (root: Object3D): Mesh[] => {
  const meshes: Mesh[] = [];
  root.traverse((object) => 'material' in object && meshes.push(object as Mesh));
  return meshes;
};

/** Makes one change, and returns what undoes it. */
function make(change: Change, target: Object3D | WebGPURenderer): () => void {
  const { property, descendants, cascades, to } = change;
  const widthOf = (light: object): number => ((light as ShadowLight).shadow.camera as OrthographicCamera).right;
  const owners: object[] = cascades
    ? cascadesOf(target as ShadowLight)
    : descendants
      ? meshesUnder(target as Object3D)
      : [target];
  const undos = owners.flatMap((owner) => {
    if (property.startsWith('material.'))
      return materialsOf(owner as Mesh).map((material) => assign({ material }, change));
    const isScaled = cascades && property === 'shadow.normalBias';
    return assign(owner, isScaled ? { ...change, to: (Number(to) * widthOf(owner)) / widthOf(target) } : change);
  });
  return () => {
    for (const undo of undos.reverse()) undo();
  };
}

/** A light's maps are made again at their next use. `CSMShadowNode` copies its light's settings once, so it is too. */
function dropMaps(light: ShadowLight, renderer: WebGPURenderer): void {
  if ('isWebGLRenderer' in renderer) {
    for (const { shadow } of cascadesOf(light)) {
      for (const map of [shadow.map, shadow.mapPass]) map?.dispose();
      shadow.map = shadow.mapPass = null;
    }
    return;
  }
  const csm = asCsm(Reflect.get(light.shadow, 'shadowNode'));
  (light as Object3D).dispatchEvent({ type: 'dispose' } as never);
  if (!csm) return;
  for (const part of partNodesOf(csm)) part.dispose();
  const shadowNode = Object.assign(Reflect.construct(csm.constructor, [light, csm]), { fade: csm.fade });
  Object.assign(light.shadow, { shadowNode });
}

/** Changes settings in a scene that has been drawn, to the same effect as if they had been made before its first frame. */
export class LiveSettings {
  private readonly stage: Stage;
  private made: { change: Change; undo: () => void }[] = [];
  /** A path holds only while the scene is as it was when the change was first seen. */
  private readonly targets = new Map<string, Object3D | undefined>();

  constructor(stage: Stage) {
    this.stage = stage;
  }

  /** @param find Gives the object that a change is about. */
  apply(changes: Change[], find: (change: Change) => Object3D | undefined): void {
    const { scene, renderer } = this.stage;
    const targetOf = (change: Change): Object3D | WebGPURenderer | undefined => {
      const key = `${change.target} ${change.path}`;
      if (change.subject === 'renderer') return renderer;
      return this.targets.set(key, this.targets.get(key) ?? find(change)).get(key);
    };
    const earlier = this.made.map(({ change }) => change);
    for (const { undo } of this.made.reverse()) undo();
    this.made = changes.flatMap((change) => {
      const target = targetOf(change);
      return target ? { change, undo: make(change, target) } : [];
    });

    const [before, now] = [earlier, changes].map((all) => all.map((change) => `${keyOfChange(change)} ${change.to}`));
    const differing = [
      ...earlier.filter((_, at) => !now.includes(before[at])),
      ...changes.filter((_, at) => !before.includes(now[at])),
    ];
    const ofRenderer = differing.some(({ subject }) => subject === 'renderer');
    const outdated = shadowLightsOf(scene).filter((light) => {
      const node = Reflect.get(light.shadow, 'shadowNode');
      const own = differing.filter((change) => targetOf(change) === light);
      const isResized = own.some(({ property }) => property.includes('mapSize'));
      return node ? asCsm(node) && (ofRenderer || own.length > 0) : ofRenderer || isResized;
    });
    for (const light of outdated) dropMaps(light, renderer);
    for (const { shadow } of shadowLightsOf(scene).flatMap(cascadesOf))
      (shadow.camera as OrthographicCamera).updateProjectionMatrix();
    const bindsOldMaps = outdated.length > 0 && !('isWebGLRenderer' in renderer);
    if (bindsOldMaps || differing.some(({ subject }) => subject !== 'light'))
      // `WebGPURenderer` keeps what a material gives the shadow pass until its version changes.
      for (const material of new Set(meshesUnder(scene).flatMap(materialsOf)))
        Object.assign(material, { needsUpdate: true }).dispose();
  }
}

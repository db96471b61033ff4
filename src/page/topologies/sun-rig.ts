import {
  type Camera,
  type DirectionalLight,
  DoubleSide,
  type Light,
  type LightShadow,
  type Mesh,
  type Scene,
} from 'three/webgpu';
import type { Filter } from '../../model/config/plan.ts';
import { authoredQuantity } from '../../model/result/quantity.ts';
import { PageProblem } from '../runtime/page-problem.ts';
import { probeHost } from '../stage/stage.ts';
import { setReversedDepth } from '../three/private-names.ts';
import { castersOf } from '../three/scene-graph.ts';
import type { BiasSettings } from './bias.ts';
import { isClassic } from './filter.ts';
import type { TopologyContext } from './topology.ts';

/** What a kind's set-up receives: the context, with the filter that will run. */
export interface KindContext extends TopologyContext {
  filter: Filter;
}

export type NodeShadow<Node = { dispose(): void }> = { shadowNode?: Node | null };

type AnySun = Light & { isDirectionalLight?: boolean; isSunLight?: boolean };

const quoted = (lights: Light[]): string => lights.map(({ name }) => (name ? `"${name}"` : 'unnamed')).join(', ');

/** The directional light or `SunLight` that a topology applies to. */
export function findSun(scene: Scene, name: string | undefined): AnySun {
  const suns: AnySun[] = [];
  scene.traverseVisible((object) => {
    const light = object as AnySun;
    if (light.isDirectionalLight || light.isSunLight) suns.push(light);
  });
  const chosen = suns.filter((sun) => (name === undefined ? sun.castShadow : sun.name === name));
  if (chosen.length === 1) return chosen[0];
  if (chosen.length > 1) {
    throw new PageProblem(
      'scene',
      `The topology could apply to ${chosen.length} suns: ${quoted(chosen)}.`,
      "Give each light its own name, and choose one with the topology's `light`.",
    );
  }
  if (name !== undefined) {
    const hint = suns.length > 0 ? `The scene's suns: ${quoted(suns)}.` : 'The scene has no directional light.';
    throw new PageProblem('scene', `The scene has no sun named "${name}".`, hint);
  }
  throw new PageProblem(
    'scene',
    'The topology needs a sun, and no directional light of the scene casts shadows.',
    'Set `castShadow` on a DirectionalLight, or use the topology `as-authored`.',
  );
}

/** three keeps the shadow node of a light that it has built until a frame is drawn without that shadow. */
export function forgetBuiltShadow({ renderer, built }: TopologyContext, sun: DirectionalLight): void {
  const node = (sun.shadow as NodeShadow<{ lights?: unknown[] }>).shadowNode;
  if (!isClassic(renderer) && (sun.shadow.map !== null || node?.lights?.length)) {
    sun.castShadow = false;
    renderer.render(built.scene, built.camera);
  }
  sun.castShadow = true;
}

/** The scene's sun as a DirectionalLight, which every kind but `sun` and `as-authored` needs. */
export function findDirectionalSun({ built, plan }: TopologyContext): DirectionalLight {
  const sun = findSun(built.scene, plan.light);
  if (sun.isDirectionalLight) return sun as DirectionalLight;
  throw new PageProblem(
    'unsupported',
    `The scene's sun is a SunLight, which makes its own cascades and cannot take the topology "${plan.kind}".`,
    'Light the scene with a DirectionalLight to compare topologies; the kind `sun` turns it into a SunLight.',
  );
}

/** Gives the sun a fresh shadow that keeps only the author's intent: intensity, softness and layers. */
export function takeOverSun(context: KindContext): DirectionalLight {
  const sun = findDirectionalSun(context);
  forgetBuiltShadow(context, sun);
  const authored = sun.shadow;
  // Its map would stay on the GPU, and count as this topology's.
  if (isClassic(context.renderer)) authored.dispose();
  // An app's three may be of another revision than ours.
  sun.shadow = Reflect.construct(authored.constructor, []);
  inheritIntent(context, authored, sun.shadow);
  prepareCamera(context, sun.shadow.camera);
  return sun;
}

/** Switches the sun off for good. The result gives `lights` what the scene has since done to it: call it each frame. */
export function replaceSun(sun: DirectionalLight, lights: Light[]): () => void {
  sun.shadow.dispose();
  let isVisible = true;
  Object.defineProperty(sun, 'visible', { get: () => false, set: (value) => (isVisible = value), configurable: true });
  for (const light of lights) Object.assign(light, { name: sun.name, castShadow: true, layers: sun.layers });
  return () => {
    let visible = isVisible && sun.parent !== null;
    sun.traverseAncestors((ancestor) => (visible &&= ancestor.visible));
    for (const light of lights) Object.assign(light, { visible, color: sun.color, intensity: sun.intensity });
  };
}

export function inheritIntent({ plan, log }: KindContext, authored: LightShadow, shadow: LightShadow): void {
  shadow.intensity = authored.intensity;
  shadow.blurSamples = authored.blurSamples;
  shadow.camera.layers.mask = authored.camera.layers.mask;
  shadow.radius = plan.radius ?? authored.radius;
  const source = plan.radius === undefined ? "the radius of the scene's sun" : 'the config';
  log.numbers['topology.radius'] = authoredQuantity(shadow.radius, 'texels', source);
}

/** The renderer does this at a camera's first use, which is too late for a projection that set-up reads. */
export function prepareCamera({ renderer }: TopologyContext, camera: Camera): void {
  if (isClassic(renderer)) return;
  const { coordinateSystem } = renderer;
  const { isDepthReversed } = probeHost().probeOf(renderer);
  if (camera.coordinateSystem === coordinateSystem && Boolean(camera.reversedDepth) === isDepthReversed) return;
  camera.coordinateSystem = coordinateSystem;
  setReversedDepth(camera, isDepthReversed);
  (camera as Camera & { updateProjectionMatrix(): void }).updateProjectionMatrix();
}

/** The plan's value for `key`, else `fallback`; either is recorded as Authored. */
export function planned(
  { plan, log }: TopologyContext,
  key: 'mapSize' | 'cascades' | 'tiles',
  fallback: number,
  why: string,
): number {
  const value = plan[key] ?? fallback;
  const unit = key === 'mapSize' ? 'texels' : key;
  log.numbers[`topology.${key}`] = authoredQuantity(value, unit, plan[key] === undefined ? why : 'the config');
  return value;
}

/** Leaves and grass are cards that are seen, and lit, from both sides. */
function isCard({ material, receiveShadow }: Mesh): boolean {
  return receiveShadow && [material].flat().some(({ side, alphaTest }) => side === DoubleSide && alphaTest > 0);
}

export const biasSettings = ({ plan, filter, renderer, built }: KindContext): BiasSettings => ({
  filter,
  bias: plan.bias,
  normalBias: plan.normalBias,
  // `WebGLRenderer` offsets in the vertex shader, which cannot know the side that is seen.
  hasUnflippedNormals: isClassic(renderer) && castersOf(built.scene).some(isCard),
});

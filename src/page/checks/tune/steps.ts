import type { Object3D, Scene } from 'three/webgpu';
import type { Taken } from '../../../model/evidence/truth-sample.ts';
import type { NamedAim } from '../../../model/protocol/calls.ts';
import type { Framework, LiveLight, LiveScene, Moment } from '../../../model/protocol/tune.ts';
import type { Change } from '../../../model/result/change.ts';
import { callBegun } from '../../renderer/render-calls.ts';
import { liveTargets } from '../../renderer/workload/targets.ts';
import type { Director } from '../../stage/director.ts';
import { type Pose, poseOf } from '../../three/camera-pin.ts';
import type { ShadowLight } from '../../three/internals.ts';
import { lightNameOf, namedObjects, pathOf, placeOf, shadowLightsOf } from '../../three/scene-graph.ts';
import * as truth from '../truth/steps.ts';
import { LiveSettings } from './live-settings.ts';
import { snapshot } from './snapshot.ts';

const NODE_OPTIONS = ['lightMargin', 'cascades', 'settings.normalBias', 'settings.depthBias', 'settings.slopeBias'];

const moments = new Map<string, { scene: Scene; restore: () => void; pose: Pose }>();
/** Every light that a sample has shown, with the paths and the targets' places that it had. */
const lights = new Map<ShadowLight, { paths: Set<string>; targets: Set<string> }>();
let settings: LiveSettings | undefined;

const keyOf = ({ view, frame }: Moment): string => `${view} ${frame}`;

export function remember({ stage: { scene, ownsLoop }, camera }: Director, moment: Moment): void {
  // Trials sample too, and show nothing of how the scene moves.
  if (settings) return;
  if (ownsLoop) moments.set(keyOf(moment), { scene, restore: snapshot(scene), pose: poseOf(camera) });
  noteLights(scene);
}

function noteLights(scene: Scene): void {
  for (const light of shadowLightsOf(scene)) {
    const seen = lights.get(light) ?? { paths: new Set(), targets: new Set() };
    lights.set(light, seen);
    seen.paths.add(`${pathOf(light)}`);
    seen.targets.add(`${light.target && placeOf(light.target)}`);
    // So that it can be told where the light was made.
    const told = namedObjects.get(lightNameOf(light)) ?? [];
    if (told.every(({ object }) => object.deref() !== light))
      namedObjects.set(lightNameOf(light), [...told, { object: new WeakRef(light), place: placeOf(light) }]);
  }
}

/** An element of React Three Fiber has `__r3f`, and so has a loaded model's root, whose props are as good. */
const frameworkOf = (object: Object3D): Framework =>
  '__r3f' in object ? 'fiber' : Object(Reflect.get(object, 'el')).components?.light ? 'aframe' : 'three';

function optionsOf({ shadow }: ShadowLight): LiveLight['options'] {
  const all = NODE_OPTIONS.map((option) => [
    `shadow.shadowNode.${option}`,
    option.split('.').reduce((owner, name) => owner?.[name], Object(shadow).shadowNode),
  ]);
  return Object.fromEntries(all.filter(([, value]) => typeof value === 'number'));
}

export function describe({ stage: { scene } }: Director): LiveScene {
  noteLights(scene);
  const frameworks: LiveScene['frameworks'] = {};
  scene.traverse((object) => {
    if (frameworkOf(object) !== 'three') frameworks[`${pathOf(object)}`] = frameworkOf(object);
  });
  return {
    lights: [...lights].flatMap(([light, { paths, targets }]) =>
      [...paths].map((path) => {
        frameworks[path] = frameworkOf(light);
        return {
          name: lightNameOf(light),
          path: path.split(',').map(Number),
          follows: targets.size > 1,
          options: optionsOf(light),
        };
      }),
    ),
    bytes: liveTargets().reduce((sum, { role, info }) => sum + (role === 'shadow' ? info.bytes : 0), 0),
    frameworks,
  };
}

export function apply({ stage }: Director, changes: Change[]): void {
  settings ??= new LiveSettings(stage);
  const isNamed = (object: Object3D | undefined, { path }: Change): boolean =>
    `${object && pathOf(object)}` === `${path}`;
  settings.apply(changes, (change) => {
    const { subject, target, path = [] } = change;
    if (subject === 'light')
      return [...lights].find(([light, { paths }]) => lightNameOf(light) === target && paths.has(`${path}`))?.[0];
    const named = (namedObjects.get(target) ?? []).map(({ object }) => object.deref());
    return named.find((object) => isNamed(object, change)) ?? named[0];
  });
}

/** A scene module is a function of time. An app's clock stands still, and its scene is put back as it was. */
export async function sample(director: Director, moment: Moment): Promise<Taken> {
  const { scene, renderer, ownsLoop } = director.stage;
  const past = moments.get(keyOf(moment));
  const { restore = () => {}, pose } = past?.scene === scene ? past : ({} as Partial<NonNullable<typeof past>>);
  const isOwnCamera = moment.view === 'path' || director.views[moment.view] === null;
  const named: NamedAim = moment.view === 'path' ? 'path' : { view: moment.view };
  const [frame, aim] = [ownsLoop ? 0 : moment.frame, pose && isOwnCamera ? ({ pose } as unknown as NamedAim) : named];
  restore();
  const stop = callBegun.listen((call) => {
    if (!director.isMainCall(call)) return;
    restore();
    for (const owner of [renderer.shadowMap, ...shadowLightsOf(scene).map(({ shadow }) => shadow)])
      if (Reflect.get(owner, 'autoUpdate') === false) Object.assign(owner, { needsUpdate: true });
  });
  try {
    // A shadow node may take some frames to follow its camera and its settings.
    if (shadowLightsOf(scene).some(({ shadow }) => Reflect.get(shadow, 'shadowNode')))
      await truth.warmUp(director, frame, aim);
    return await truth.sample(director, frame, aim);
  } finally {
    stop();
  }
}

import type { Light, Mesh, OrthographicCamera, Scene } from 'three/webgpu';
import type { Triple } from '../../../model/config/plan.ts';
import { isInAMap } from '../../../model/geometry/light-facts.ts';
import { dot, length, minus, unit } from '../../../model/geometry/vector.ts';
import { threshold } from '../../../model/thresholds.ts';
import { drawnMapsOf } from '../../renderer/drawn-maps.ts';
import { sceneDrawsOf } from '../../renderer/read-surface.ts';
import type { RenderCall } from '../../renderer/render-calls.ts';
import { timeline } from '../../runtime/records.ts';
import { isShaderDriven } from '../../three/caster-state.ts';
import type { ShadowLight } from '../../three/internals.ts';
import { placeOf, shadowLightsOf, updateMatrices } from '../../three/scene-graph.ts';
import type { ShadowHistory } from './shadow-history.ts';

const LOWER_SINE = Math.sin((threshold('truth.lowerLight') * Math.PI) / 180);
const TURNED_COSINE = Math.cos((threshold('truth.turnedLight') * Math.PI) / 180);
const LEAST_SINE = threshold('truth.leastCosine');
const JUMP_RADII = threshold('truth.casterJump');

/** Maps that fall behind may catch up before the next sample, so one is taken as their lag reaches each of these. */
const LAGS_TO_SAMPLE = [1, 3, 8, 24];
/** How many samples each reason may ask for, so that a scene in which something always happens stays quick. */
const ALLOWANCE = {
  lag: threshold('truth.lagSamples'),
  jump: threshold('truth.eventSamples'),
  lost: threshold('truth.eventSamples'),
  settings: threshold('truth.eventSamples'),
  light: threshold('truth.lightSamples'),
  dusk: threshold('truth.eventSamples'),
};

/** A light that has gained this much on the rest shows shadows which were too faint to see. */
const STRONGER = 4;
/** No scene is darker than this, so that a ratio to it is finite. */
const LEAST_DAYLIGHT = 0.01;

/** The sum of what lights a scene everywhere: its suns, ambient lights and environment. */
function daylightOf(scene: Scene, except?: ShadowLight): number {
  let sum = LEAST_DAYLIGHT + (scene.environment ? (scene.environmentIntensity ?? 1) : 0);
  scene.traverseVisible((object) => {
    const { isLight, color, intensity } = object as Light;
    if (isLight && object !== except && !('decay' in object)) sum += intensity * Math.max(color.r, color.g, color.b);
  });
  return sum;
}

const strengthOf = (light: ShadowLight, scene: Scene): number => light.intensity / daylightOf(scene, light);

/** Equal while no setting has changed by about a factor of two. */
function roughSettings({ shadow, id }: ShadowLight): string {
  const { near, far, left = 0, right = 0, top = 0, bottom = 0, layers } = shadow.camera as OrthographicCamera;
  const sizes = [shadow.bias, shadow.normalBias, shadow.mapSize.x, near, far, right - left, top - bottom];
  return [id, layers.mask, ...sizes.map((size) => Math.sign(size) * 2 ** Math.round(Math.log2(Math.abs(size))))].join();
}

/** Watches every frame for signs that cost no pixel to see, and points at the frames that deserve rays. */
export class FramePicker {
  private readonly history: ShadowHistory;
  private readonly left = { ...ALLOWANCE };
  private readonly known = new Set<string>();
  private readonly directions = new Map<ShadowLight, Triple[]>();
  /** The most that each light has had against the others, in any sample. */
  private readonly strengths = new WeakMap<ShadowLight, number>();
  private readonly places = new WeakMap<Mesh, Triple>();
  private readonly held = new WeakMap<ShadowLight, WeakSet<Mesh>>();
  private sampled = { serial: -1, state: '' };
  private state = '';

  constructor(history: ShadowHistory) {
    this.history = history;
  }

  /** Whether the frame that has just ended may differ from the one last sampled. */
  get hasChangedSinceSample(): boolean {
    const { serial, state } = this.sampled;
    const pasts = [...this.history.casters.pasts];
    return state !== this.state || pasts.some(([mesh, { changedAt }]) => changedAt > serial || isShaderDriven(mesh));
  }

  noteSample(call: RenderCall): void {
    this.sampled = { serial: timeline.serial, state: this.stateOf(call) };
    for (const light of shadowLightsOf(call.scene)) {
      this.known.add(roughSettings(light));
      this.strengths.set(light, Math.max(strengthOf(light, call.scene), this.strengths.get(light) ?? 0));
      this.directions.set(light, [...(this.directions.get(light) ?? []), this.directionOf(light, call)]);
    }
  }

  /** Call it before the frame is drawn: a shadow that is one frame late shows only in the frame of a jump. */
  hasCasterJumped(scene: Scene): boolean {
    if (this.left.jump === 0) return false;
    updateMatrices(scene);
    let hasJumped = false;
    for (const [mesh, { places }] of this.history.casters.pasts) {
      const [before, now] = [this.places.get(mesh), placeOf(mesh)];
      this.places.set(mesh, now);
      hasJumped ||= before !== undefined && length(minus(now, before)) > JUMP_RADII * places[places.length - 1].radius;
    }
    return hasJumped && this.spend('jump');
  }

  /** Call it as a frame's main call ends. After undrawn frames, maps may rightly need a few frames to catch up. */
  needsSample(call: RenderCall, followsUndrawn: boolean): boolean {
    this.state = this.stateOf(call);
    const lights = shadowLightsOf(call.scene);
    const lost = lights.filter((light) => this.hasLostCaster(light, call));
    return (
      (!followsUndrawn && this.isBehind() && this.spend('lag')) ||
      (lost.length > 0 && this.spend('lost')) ||
      (lights.some((light) => !this.known.has(roughSettings(light))) && this.spend('settings')) ||
      (lights.some((light) => this.shinesAnew(light, call)) && this.spend('light')) ||
      (lights.some((light) => this.standsOut(light, call)) && this.spend('dusk'))
    );
  }

  /** Numbers that go on changing for as long as a day does. */
  daylightIn(call: RenderCall): number[] {
    const sun = shadowLightsOf(call.scene).find((light) => !('decay' in light));
    return [Math.log(daylightOf(call.scene)), ...(sun ? this.directionOf(sun, call) : [])];
  }

  /** As a lamp does when it is turned up, or when the sun has set. */
  private standsOut(light: ShadowLight, { scene }: RenderCall): boolean {
    return strengthOf(light, scene) > STRONGER * (this.strengths.get(light) ?? Number.POSITIVE_INFINITY);
  }

  private spend(reason: keyof typeof ALLOWANCE): boolean {
    if (this.left[reason] === 0) return false;
    this.left[reason]--;
    return true;
  }

  /** Once for each lag and each size of step: that a small step passed says nothing of a large one. */
  private isBehind(): boolean {
    const lag = this.history.framesBehind;
    if (!LAGS_TO_SAMPLE.includes(lag)) return false;
    let radii = 0;
    for (const { changedAt, places } of lag === 1 ? this.history.casters.pasts.values() : []) {
      const [before, now = before] = places.slice(-2);
      if (changedAt === timeline.serial) radii = Math.max(radii, length(minus(now.centre, before.centre)) / now.radius);
    }
    const key = `lag ${lag} ${Math.round(Math.log10(radii))}`;
    return !this.known.has(key) && Boolean(this.known.add(key));
  }

  /** A caster in view that the light's maps held a frame ago, and do not hold now. */
  private hasLostCaster(light: ShadowLight, call: RenderCall): boolean {
    if (this.left.lost === 0) return false;
    const [before, now] = [this.held.get(light), new WeakSet<Mesh>()];
    const isRedrawn = drawnMapsOf(light).every(({ serial }) => serial === timeline.serial);
    let isLost = false;
    for (const { owner } of sceneDrawsOf(call)) {
      const place = owner.object.castShadow && this.history.casters.pasts.get(owner.object)?.places.at(-1);
      if (!place) continue;
      const isDrawn = !isRedrawn || this.history.drawnAgo(owner.object, light) === 0;
      if (isDrawn && isInAMap({ maps: drawnMapsOf(light) }, place.centre)) now.add(owner.object);
      else isLost ||= before?.has(owner.object) === true;
    }
    this.held.set(light, now);
    return isLost;
  }

  /** From lower than in any sample so far, or from a side that none has seen. */
  private shinesAnew(light: ShadowLight, call: RenderCall): boolean {
    const now = this.directionOf(light, call);
    const sampled = this.directions.get(light) ?? [];
    if (this.history.movedAgo(light) !== 0 || (light.target && now[1] < LEAST_SINE)) return false;
    return (
      sampled.every(([, height]) => height < LEAST_SINE || now[1] < height - LOWER_SINE) ||
      sampled.every((direction) => dot(direction, now) < TURNED_COSINE)
    );
  }

  private directionOf(light: ShadowLight, { camera }: RenderCall): Triple {
    return unit(
      minus(
        placeOf(light),
        'isPointLight' in light ? placeOf(camera) : light.target ? placeOf(light.target) : [0, 0, 0],
      ),
    );
  }

  private stateOf(call: RenderCall): string {
    const { matrixWorld, projectionMatrix } = call.camera;
    const lights = shadowLightsOf(call.scene).map((light) => [
      light.intensity,
      light.shadow.bias,
      light.shadow.normalBias,
      placeOf(light),
      drawnMapsOf(light).map(({ worldToClip }) => worldToClip),
    ]);
    return [matrixWorld.elements, projectionMatrix.elements, lights, sceneDrawsOf(call).length].join();
  }
}

import type { Mesh, Object3D, Scene } from 'three/webgpu';
import { lightOfCall } from '../../renderer/drawn-maps.ts';
import { areShadowsHeld, callEnded, type RenderCall } from '../../renderer/render-calls.ts';
import { timeline } from '../../runtime/records.ts';
import { CasterHistory } from '../../three/caster-history.ts';
import type { ShadowLight } from '../../three/internals.ts';
import { shadowLightsOf } from '../../three/scene-graph.ts';

interface LightPast {
  pose?: string;
  movedAt?: number;
  /** When any of its maps was last drawn, and the first change since then. */
  updatedAt?: number;
  behindSince?: number;
  drawnAt: WeakMap<Object3D, number>;
}

type Drawn = { object: Object3D & { merged?: WeakRef<Drawn[]> } };

/** Our shadow nodes draw many casters as the instances of one mesh. */
const shownBy = (drawn: Drawn): Drawn[] => drawn.object.merged?.deref() ?? [drawn];

/** What changed and what was drawn into the maps, frame by frame. It explains errors and picks frames; it has no say in judging them. */
export class ShadowHistory {
  private readonly sceneOf: () => Scene;
  private readonly scenes = new WeakMap<Scene, CasterHistory>();
  private readonly lights = new WeakMap<ShadowLight, LightPast>();

  constructor(sceneOf: () => Scene, isMain: (call: RenderCall) => boolean) {
    this.sceneOf = sceneOf;
    callEnded.listen((call) => {
      const light = call.role === 'shadow' && lightOfCall(call, sceneOf());
      if (light) {
        const { drawnAt } = Object.assign(this.pastOf(light), { updatedAt: timeline.serial, behindSince: undefined });
        for (const { owner } of call.passes.flatMap(({ commands }) => commands))
          for (const { object } of owner ? shownBy(owner) : []) drawnAt.set(object, timeline.serial);
      } else if (call.scene === sceneOf() && isMain(call) && !areShadowsHeld()) {
        const changed = this.casters.look(call.scene, timeline.serial);
        for (const each of shadowLightsOf(call.scene)) this.lookAt(each, changed.length > 0);
      }
    });
  }

  get casters(): CasterHistory {
    const casters = this.scenes.get(this.sceneOf()) ?? new CasterHistory();
    this.scenes.set(this.sceneOf(), casters);
    return casters;
  }

  drawnAgo(mesh: Mesh, light: ShadowLight): number | null {
    const serial = this.pastOf(light).drawnAt.get(mesh);
    return serial === undefined ? null : timeline.serial - serial;
  }

  /** As a main call ends: for how many frames some light's maps have not been drawn although something changed. */
  get framesBehind(): number {
    const next = timeline.serial + 1;
    const since = shadowLightsOf(this.sceneOf()).map((light) => this.pastOf(light).behindSince ?? next);
    return next - Math.min(next, ...since);
  }

  movedAgo(light: ShadowLight): number | undefined {
    const { movedAt } = this.pastOf(light);
    return movedAt === undefined ? undefined : timeline.serial - movedAt;
  }

  private lookAt(light: ShadowLight, haveCastersChanged: boolean): void {
    const past = this.pastOf(light);
    const pose = [light, light.target].map((object) => object?.matrixWorld.elements.slice(12, 15)).join();
    if (past.pose !== undefined && past.pose !== pose) past.movedAt = timeline.serial;
    past.pose = pose;
    const hasChanged = haveCastersChanged || past.movedAt === timeline.serial;
    if (hasChanged && past.updatedAt !== timeline.serial) past.behindSince ??= timeline.serial;
  }

  private pastOf(light: ShadowLight): LightPast {
    const past = this.lights.get(light) ?? { drawnAt: new WeakMap() };
    this.lights.set(light, past);
    return past;
  }
}

let history: ShadowHistory;

/** Call it before the page's scripts run. */
export function watchShadowHistory(sceneOf: () => Scene, isMain: (call: RenderCall) => boolean): void {
  history = new ShadowHistory(sceneOf, isMain);
}

export const shadowHistory = (): ShadowHistory => history;

import type { Matrix4 } from 'three/webgpu';
import type { HeldSample } from '../../../model/evidence/shimmer.ts';
import { Surface } from '../../../model/geometry/surface.ts';
import { describeLight } from '../../renderer/describe-light.ts';
import { blankView, readSurface, type SurfaceReading, unveiledDrawsOf } from '../../renderer/read-surface.ts';
import type { RenderCall } from '../../renderer/render-calls.ts';
import { timeline } from '../../runtime/records.ts';
import { mapInputsOf, StillMaps } from '../../shortcuts/still-maps.ts';
import { unread } from '../../shortcuts/unread-maps.ts';
import type { Director } from '../../stage/director.ts';
import { observeFrame, renderHeld } from '../../stage/observe.ts';
import { type Pose, placeCamera, poseOf } from '../../three/camera-pin.ts';
import { CasterHistory } from '../../three/caster-history.ts';
import { isShaderDriven } from '../../three/caster-state.ts';
import type { ShadowLight } from '../../three/internals.ts';
import { nameOf, shadowLightsOf } from '../../three/scene-graph.ts';
import { hasTravelled, plainSunsOf, redrawAt, type Standing, standingOf } from './following-suns.ts';
import { PanClock } from './pan-clock.ts';

/** Moves the camera and lets the shadows follow; then puts it back and renders with the maps held. */
export class HeldView {
  private readonly director: Director;
  private readonly base: Pose;
  private readonly clock: PanClock;
  private readonly history = new CasterHistory();
  private readonly still = new StillMaps();
  private standings = new Map<ShadowLight, Standing>();
  private pose: Pose;
  private projection?: Matrix4;

  constructor(director: Director) {
    this.director = director;
    this.base = poseOf(director.camera);
    this.pose = this.base;
    this.clock = new PanClock(director);
  }

  async begin(): Promise<HeldSample> {
    await unread(this.director, () => this.clock.calibrate(this.base));
    const sample = await this.sample();
    if (new Surface(sample.surface).isEmpty) throw blankView();
    return sample;
  }

  /** Both the pan and the turn are oblique to the view, so that no map's axes can hide them. */
  move(metres: number, degrees: number, isRestless: boolean): Promise<HeldSample> {
    const { position, quaternion } = this.pose;
    const heading = position.clone().set(0.8, 0.11, -0.59).normalize().applyQuaternion(quaternion);
    const axis = position.clone().set(0.3, 1, 0).normalize();
    const turn = quaternion.clone().setFromAxisAngle(axis, (degrees * Math.PI) / 180);
    this.pose = {
      position: position.clone().addScaledVector(heading, metres),
      quaternion: turn.premultiply(quaternion),
    };
    return this.sample(isRestless);
  }

  private async sample(isRestless = false): Promise<HeldSample> {
    const { director, clock, history } = this;
    await unread(director, () => clock.catchUp(this.pose));
    const repeated = await this.still.repeat(director, clock.frame, { pose: this.pose });
    if (repeated) return repeated;
    const earlier = this.standings;
    let inputs: string | undefined;
    const sample = await observeFrame(director, clock.frame, { pose: this.pose }, async (call) => {
      inputs = mapInputsOf(call);
      const shadowLights = shadowLightsOf(call.scene);
      const lights = shadowLights.map((light) => describeLight(light, call.renderer, call.camera));
      const movers = history
        .look(call.scene, timeline.serial)
        .flatMap((mesh) => history.pasts.get(mesh)?.places.slice(-2) ?? []);
      const shaderDriven = [...history.pasts].flatMap(([mesh, { places }]) =>
        isShaderDriven(mesh) ? places.slice(-1) : [],
      );
      this.standings = new Map(plainSunsOf(call.scene).map((sun) => [sun, standingOf(sun)]));
      const reading = this.readHeld(call, shadowLights);
      const travelled = [...earlier].filter(
        ([sun, was]) => isRestless && sun.shadow.autoUpdate && hasTravelled(was, standingOf(sun)),
      );
      for (const [sun, was] of travelled) redrawAt(was, sun, call);
      const putBack = shadowLights.map((light) =>
        travelled.some(([sun]) => sun === light) ? describeLight(light, call.renderer, call.camera) : null,
      );
      const [{ data, draws }, again] = await Promise.all([
        reading,
        travelled.length > 0 ? this.readHeld(call, shadowLights) : undefined,
      ]);
      const untravelled = again && { surface: again.data, lights: putBack };
      const receivers = draws.map(({ owner }) => nameOf(owner.object));
      return {
        surface: data,
        lights,
        receivers,
        movers,
        shaderDriven,
        untravelled,
        isUnmoved: shadowLights.map((light) => clock.unmovedSuns.includes(light)),
        isIgnored: director.stage.ignoresCamera,
        isAccumulated: director.stage.keepsHistory,
      };
    });
    return this.still.note(sample, inputs);
  }

  private readHeld(call: RenderCall, lights: ShadowLight[]): Promise<SurfaceReading> {
    // Temporal anti-aliasing jitters the projection, which would make each pixel show another point.
    const { projectionMatrix } = call.camera;
    const jittered = projectionMatrix.clone();
    this.projection ??= jittered;
    projectionMatrix.copy(this.projection);
    placeCamera(call.camera, this.base, true);
    const reading = readSurface(renderHeld(call), lights, unveiledDrawsOf);
    placeCamera(call.camera, this.pose, true);
    projectionMatrix.copy(jittered);
    return reading;
  }
}

import type { Matrix4 } from 'three/webgpu';
import type { HeldSample } from '../../../model/evidence/shimmer.ts';
import { Surface } from '../../../model/geometry/surface.ts';
import { describeLight } from '../../renderer/describe-light.ts';
import { blankView, readSurface } from '../../renderer/read-surface.ts';
import { timeline } from '../../runtime/records.ts';
import type { Director } from '../../stage/director.ts';
import { observeFrame, renderHeld } from '../../stage/observe.ts';
import { type Pose, placeCamera, poseOf } from '../../three/camera-pin.ts';
import { CasterHistory } from '../../three/caster-history.ts';
import { isShaderDriven } from '../../three/caster-state.ts';
import { nameOf, shadowLightsOf } from '../../three/scene-graph.ts';
import { PanClock } from './pan-clock.ts';

/** Moves the camera and lets the shadows follow; then puts it back and renders with the maps held. */
export class HeldView {
  private readonly director: Director;
  private readonly base: Pose;
  private readonly clock: PanClock;
  private readonly history = new CasterHistory();
  private pose: Pose;
  private projection?: Matrix4;

  constructor(director: Director) {
    this.director = director;
    this.base = poseOf(director.camera);
    this.pose = this.base;
    this.clock = new PanClock(director);
  }

  async begin(): Promise<HeldSample> {
    await this.clock.calibrate(this.base);
    const sample = await this.sample();
    if (new Surface(sample.surface).isEmpty) throw blankView();
    return sample;
  }

  /** Both the pan and the turn are oblique to the view, so that no map's axes can hide them. */
  move(metres: number, degrees: number): Promise<HeldSample> {
    const { position, quaternion } = this.pose;
    const heading = position.clone().set(0.8, 0.11, -0.59).normalize().applyQuaternion(quaternion);
    const axis = position.clone().set(0.3, 1, 0).normalize();
    const turn = quaternion.clone().setFromAxisAngle(axis, (degrees * Math.PI) / 180);
    this.pose = {
      position: position.clone().addScaledVector(heading, metres),
      quaternion: turn.premultiply(quaternion),
    };
    return this.sample();
  }

  private async sample(): Promise<HeldSample> {
    const { director, clock, history } = this;
    await clock.catchUp(this.pose);
    return observeFrame(director, clock.frame, { pose: this.pose }, async (call) => {
      const shadowLights = shadowLightsOf(call.scene);
      const lights = shadowLights.map((light) => describeLight(light, call.renderer, call.camera));
      const movers = history
        .look(call.scene, timeline.serial)
        .flatMap((mesh) => history.pasts.get(mesh)?.places.slice(-2) ?? []);
      const shaderDriven = [...history.pasts].flatMap(([mesh, { places }]) =>
        isShaderDriven(mesh) ? places.slice(-1) : [],
      );
      // Temporal anti-aliasing jitters the projection, which would make each pixel show another point.
      const { projectionMatrix } = call.camera;
      const jittered = projectionMatrix.clone();
      this.projection ??= jittered;
      projectionMatrix.copy(this.projection);
      placeCamera(call.camera, this.base, true);
      const reading = readSurface(renderHeld(call), shadowLights);
      placeCamera(call.camera, this.pose, true);
      projectionMatrix.copy(jittered);
      const { data, draws } = await reading;
      const receivers = draws.map(({ owner }) => nameOf(owner.object));
      return { surface: data, lights, receivers, movers, shaderDriven, isAccumulated: director.stage.keepsHistory };
    });
  }
}

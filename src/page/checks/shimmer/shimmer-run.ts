import type { Matrix4, Mesh } from 'three/webgpu';
import type { ShimmerPictures, ShimmerStep } from '../../../model/evidence/shimmer.ts';
import { Surface } from '../../../model/geometry/surface.ts';
import { paint, shadedBackdrop } from '../../../model/geometry/surface-picture.ts';
import type { Sphere } from '../../../model/geometry/vector.ts';
import { timeline } from '../../runtime/records.ts';
import type { Director } from '../../stage/director.ts';
import { observeFrame, renderHeld } from '../../stage/observe.ts';
import { type Pose, placeCamera, poseOf } from '../../three/camera-pin.ts';
import { CasterHistory } from '../../three/caster-history.ts';
import { isShaderDriven } from '../../three/caster-state.ts';
import { nameOf, shadowLightsOf } from '../../three/scene-graph.ts';
import { describeLight } from '../../webgpu/describe-light.ts';
import { blankView, type OwnedCommand, readSurface } from '../../webgpu/replay/read-surface.ts';
import {
  causeOf,
  changedPixels,
  finestTexel,
  type HeldFrame,
  judgedPixels,
  withoutRounding,
} from './compare-frames.ts';
import { LightMotion } from './light-motion.ts';
import { afterMove, MOVES } from './motions.ts';
import { PanClock } from './pan-clock.ts';

type Frame = HeldFrame & { draws: OwnedCommand[]; changedCasters: Mesh[] };

/** Where no map says how large its texels are, a step is this share of the distance to the scene. */
const FALLBACK_TEXEL = 1 / 500;

function commonest<Value>(values: Value[]): Value | undefined {
  const counts = new Map<Value, number>();
  for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1);
  return [...counts].sort((a, b) => b[1] - a[1])[0]?.[0];
}

/**
 * Moves the camera and lets the shadows follow; then puts it back and renders with the maps held. The same pixels
 * show the same points, so whatever changes is the maps' doing, and there is no noise floor.
 */
export class ShimmerRun {
  private readonly director: Director;
  private readonly base: Pose;
  private readonly clock: PanClock;
  private readonly history = new CasterHistory();
  private lightMotions: LightMotion[] = [];
  private pose: Pose;
  private projection?: Matrix4;
  private last!: Frame;
  private judged: number[][] = [];
  private texels: number[] = [];
  private heat!: Uint8Array;
  private worst!: { before: Surface; after: Surface; light: number; changed: number };
  /** Casters whose shaders animate although time is frozen. */
  private restless: Sphere[] = [];

  constructor(director: Director) {
    this.director = director;
    this.base = poseOf(director.camera);
    this.pose = this.base;
    this.clock = new PanClock(director);
  }

  /** Returns the number of lights. */
  async begin(): Promise<number> {
    await this.clock.calibrate(this.base);
    const frame = await this.render();
    const { surface, lights } = frame;
    if (surface.isEmpty) throw blankView();
    this.last = frame;
    this.heat = new Uint8Array(surface.pixels);
    this.worst = { before: surface, after: surface, light: 0, changed: 0 };
    this.lightMotions = lights.map(() => new LightMotion(this.director.stage.keepsHistory));
    this.judged = lights.map((_, index) => judgedPixels(frame, index));
    this.texels = this.judged.map((pixels, index) => {
      const finest = finestTexel(frame, index, pixels);
      return Number.isFinite(finest) ? finest : surface.depthAt(pixels[pixels.length >> 1] ?? 0) * FALLBACK_TEXEL;
    });
    return lights.length;
  }

  async step(index: number): Promise<ShimmerStep[]> {
    const move = MOVES[index];
    const sunTexels = this.texels.filter(
      (texel, light) => texel > 0 && this.last.lights[light]?.type === 'directional',
    );
    this.pose = afterMove(this.pose, move, sunTexels.length > 0 ? Math.min(...sunTexels) : Math.max(0, ...this.texels));
    const [before, after] = [this.last, await this.render()];
    this.last = after;
    const { motion } = move;
    const movers = after.changedCasters.flatMap((mesh) => this.history.pasts.get(mesh)?.places.slice(-2) ?? []);
    return this.judged.flatMap((pixels, light) => {
      const [was, is] = [before.lights[light], after.lights[light]];
      if (!was || !is || pixels.length === 0 || this.lightMotions[light].isIntended(was, is, motion)) return [];
      const compare = (): number[] =>
        changedPixels(before, after, light, pixels, [...movers, ...this.restless], motion);
      if (motion === 'still' && compare().length > 0) this.excuseShaderDrivenCasters();
      const differing = compare();
      const changed = withoutRounding(before, after, light, pixels, differing);
      for (const pixel of changed) this.heat[pixel]++;
      if (changed.length > this.worst.changed) {
        this.worst = { before: before.surface, after: after.surface, light, changed: changed.length };
      }
      const receiver = commonest(changed.map((pixel) => after.draws[after.surface.drawAt(pixel)].owner.object));
      return {
        motion,
        light: is.name,
        topology: is.topology,
        texelMetres: this.texels[light],
        judged: pixels.length,
        changed: changed.length,
        rounded: differing.length - changed.length,
        receiver: receiver && nameOf(receiver),
        cause: causeOf(was, is, after.surface.positionAt(changed[0] ?? pixels[0])),
      };
    });
  }

  pictures(): ShimmerPictures {
    const { before, after, light } = this.worst;
    const heat = shadedBackdrop(before, light);
    for (const [pixel, steps] of this.heat.entries()) {
      if (steps > 0) paint(heat, pixel, [255, Math.max(0, 220 - 30 * steps), 0]);
    }
    return { heat, before: shadedBackdrop(before, light), after: shadedBackdrop(after, light) };
  }

  private excuseShaderDrivenCasters(): void {
    this.restless = [...this.history.pasts].flatMap(([mesh, { places }]) =>
      isShaderDriven(mesh) ? places.slice(-1) : [],
    );
  }

  private async render(): Promise<Frame> {
    const { director, clock } = this;
    await clock.catchUp(this.pose);
    return observeFrame(director, clock.frame, { pose: this.pose }, async (call) => {
      const shadowLights = shadowLightsOf(call.scene);
      const lights = shadowLights.map((light) => describeLight(light, call.renderer, call.camera));
      const changedCasters = this.history.look(call.scene, timeline.serial);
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
      return { surface: new Surface(data), draws, lights, changedCasters };
    });
  }
}

import type { Camera, Scene, WebGPURenderer } from 'three/webgpu';
import type { CheckId } from '../../model/config/plan.ts';
import type { AppLoading, LivePage } from '../../model/protocol/app.ts';
import type { ProbeOptions } from '../../model/protocol/probe.ts';
import type { probeOf } from '../renderer/probe.ts';
import type { withAnimationFrames } from '../runtime/clock.ts';
import type { drawRandomFrom } from '../runtime/random.ts';
import type { Orbit } from './orbit.ts';
import type { SetupLog, Tick } from './scene-module.ts';

/** What the checks drive: a scene module under our loop, or an app under its own. */
export interface Stage {
  readonly renderer: WebGPURenderer;
  readonly scene: Scene;
  readonly camera: Camera;
  readonly cameras: Record<string, Camera>;
  readonly log: SetupLog;
  /** Whether a frame may depend on the pixels of earlier ones, as under temporal post-processing. */
  readonly keepsHistory: boolean;
  /** Whether it is an app, whose state follows from all its frames so far. A scene module is a function of time. */
  readonly ownsLoop: boolean;
  /** Absent where there is none, or it is not ours to use. */
  readonly keyboard?: { isWatched(): boolean; hold(codes: string[]): () => void };
  /** Absent where the page is not ours to scroll. `to` is false if the picture has then left the window. */
  readonly scrolling?: { screens(): number; to(screens: number): Promise<boolean> };
  /** Whether the app goes on afterwards, so that every map and target that it may keep must really be drawn. */
  outlivesCheck?: boolean;
  /** Whether a moved camera was ever drawn without the app's own code, which therefore could not follow it. */
  readonly ignoresCamera?: boolean;
  /** Absent where a user cannot turn the camera. */
  readonly orbit?: Orbit;
  /** Moves the camera along the scene's own path, if it has one. */
  moveCamera(tick: Tick): void;
  /**
   * Updates and renders one frame. `animationFrame` sets the clock to the tick and runs the page's animation
   * callbacks; a stage calls it once, or keeps the clock itself. It renders through `camera` where it has the choice.
   */
  draw(tick: Tick, animationFrame: () => void, camera: Camera): void | Promise<void>;
  /** Updates one frame and need not render it. */
  update(tick: Tick, animationFrame: () => void): void | Promise<void>;
  /** Takes up the view with shadows that an app has gone on to. False if there is none. */
  followApp?(): boolean;
  /** In CSS pixels. */
  resize(width: number, height: number): void | Promise<void>;
  /** Disposes the scene and builds it again on the same renderer. Absent where the scene has no way to dispose. */
  recreate?(): Promise<void>;
  /** Throws the reason if the frames drawn so far cannot show what this check looks for. */
  assertJudgeable?(check: CheckId): void;
}

/** The probes as a scene's bundle sees them, at `globalThis.__SHADOWCHECK__`. */
export interface ProbeHost {
  options: ProbeOptions;
  /** Set by a scene's bundle, or for an app by the probes themselves. */
  openStage?(): Promise<Stage>;
  app?: AppLoading;
  live?: LivePage;
  emit(record: object): void;
  /** Counts what `work` draws, and its time, as this light's shadow work. */
  asShadowWork<Result>(light: object, work: () => Result): Result;
  /** Keeps `work` out of the frame's CPU time. */
  asHarnessWork(work: () => void): void;
  /** Follows an initialised renderer. The page types each as `WebGPURenderer`, and uses what it has in common with `WebGLRenderer`. */
  adopt(renderer: WebGPURenderer): void;
  probeOf: typeof probeOf;
  drawRandomFrom: typeof drawRandomFrom;
  withAnimationFrames: typeof withAnimationFrames;
  /** Node's way in: runs a step by name, on JSON. It answers with the size of its parcel of large arrays, a space and JSON. */
  call(name: string, args: string, postedAs?: string): Promise<string>;
  mayPostTo(url: string): Promise<boolean>;
  /** The next slice of the last call's answer. */
  nextSlice(): string;
  /** The next part of its parcel, as base64, unless that was posted. */
  nextBytes(): string;
}

export const probeHost = (): ProbeHost => Reflect.get(globalThis, '__SHADOWCHECK__');

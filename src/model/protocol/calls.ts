import type { CacheChunk } from '../evidence/cache.ts';
import type { ContactLook } from '../evidence/contact.ts';
import type { GoldenPictures } from '../evidence/golden.ts';
import type { Cycle, Survivors } from '../evidence/lifecycle.ts';
import type { Comparison, ComparisonPicture, FramePair } from '../evidence/presentation.ts';
import type { Inventory, MapPreview } from '../evidence/resources.ts';
import type { RulesEvidence } from '../evidence/rules.ts';
import type { HeldSample } from '../evidence/shimmer.ts';
import type { SamplePlan, TraceBatch, TraceRaster, WorkSample } from '../evidence/trace.ts';
import type { Stretch, Taken, TruthStop } from '../evidence/truth-sample.ts';
import type { TuneCalls } from './tune.ts';

/** Where Node can put the camera: at a named view, or on the trace's path. */
export type NamedAim = { view: string } | 'path';

/** Where a look ahead has come to. */
export interface LaterFrame {
  frame: number;
  /** Real time that the undrawn frames before it took. */
  playedMs: number;
  needsSample: boolean;
  /** Since the last sample. */
  hasChanged: boolean;
  casters: number;
  /** The strength and the direction of the light that falls everywhere. */
  daylight: number[];
}

/** What a look ahead starts from. */
export interface SceneSize {
  casters: number;
  /** All that the scene's own code may have to move. */
  objects: number;
}

/** What the page knows of where an object that a check has named comes from. */
export interface ObjectOrigin {
  name: string;
  place?: string;
  /** Its named ancestors, from the scene down. */
  groups?: string;
  file?: string;
  component?: string;
  /** Of the code that made it. */
  stack?: string;
}

/**
 * Everything that a capture step can ask of the page. `golden.captureView` is the export `captureView` of
 * `page/checks/golden/steps.ts`, which gets the director ahead of these arguments. Typed arrays may travel both ways.
 */
export interface PageCalls {
  golden: { captureView(view: string): GoldenPictures };
  shimmer: { begin(view: string): HeldSample; move(metres: number, degrees: number, isRestless: boolean): HeldSample };
  truth: {
    /** With `skipsMaps`, maps that nobody reads are not drawn. */
    begin(skipsMaps: boolean): string[];
    warmUp(frame: number, aim: NamedAim): void;
    watch(stops: TruthStop[]): Stretch<Taken>;
    playTo(frame: number, leftMs: number): LaterFrame;
    settle(frame: number): number;
    /** Goes on after other checks have had the page. Its frames count from 0 again, so it returns how many have gone by. */
    resume(skipsMaps: boolean): number;
    size(): SceneSize;
    screensToScroll(): number;
    /** False if the picture has then left the window. */
    scrollTo(screens: number): boolean;
    hasLostMaps(): boolean;
    /** Whether each frame draws every map anew. */
    areMapsRedrawn(): boolean;
    sample(frame: number, aim: NamedAim): Taken;
    /** Of the last sample's cut-outs. No frame may run until they are released. */
    opacities(questions: Uint32Array): Float32Array;
    release(): void;
  };
  tune: TuneCalls;
  trace: {
    warmUp(rasterise: TraceRaster): void;
    take(): TraceBatch;
    startSample(plan: SamplePlan): void;
    sample(): WorkSample | null;
  };
  /** The scene's contact shadows at the next time that is worth a look, or null when there is no further one. */
  contact: { begin(view: string, skips: boolean): void; look(): ContactLook | null };
  /** Of those texts that are names of objects. */
  origins: { of(texts: string[]): ObjectOrigin[] };
  cache: { runFrames(from: number, to: number): CacheChunk };
  /** The frames that `resources`, `lifecycle` and `rules` watch together, once each has been told to observe. */
  tour: { plan(): number; advance(): number };
  resources: { observe(): void; evidence(): Inventory & { previews: MapPreview[] } };
  lifecycle: {
    observe(): void;
    /** The tour's path is the first lap: the bytes alive before it, and the most during it. */
    firstLap(): { peakBytes: number[]; canRecreate: boolean };
    turn(loop: Cycle): number;
    endLap(): number;
    /** Readies a page for `lookAhead`, where it has not been on the tour just now. */
    takeOver(): void;
    /** Ends a lap, and returns the bytes that are alive. */
    lookAhead(seconds: number): number;
    /** What `isContent` belongs to objects that have been added to the scene, and are still in it. */
    growth(laps: number, stride?: number): (Survivors & { stack?: string; isContent: boolean })[];
  };
  rules: { observe(): void; evidence(): RulesEvidence };
  presentation: {
    logFrames(from: number, to: number): string[];
    planTest(pairs: FramePair[]): void;
    testFrame(frame: number): Comparison[];
    pictures(): ComparisonPicture[];
  };
}

/** Calls as Node makes them. */
export type Remote<Calls> = {
  [Name in keyof Calls]: Calls[Name] extends (...args: infer Args) => infer Result
    ? (...args: Args) => Promise<Awaited<Result>>
    : Remote<Calls[Name]>;
};

/** Calls as the page answers them, each with `Context` as its first argument. */
export type Answers<Calls, Context> = {
  [Name in keyof Calls]: Calls[Name] extends (...args: infer Args) => infer Result
    ? (context: Context, ...args: Args) => Result | Promise<Result>
    : Answers<Calls[Name], Context>;
};

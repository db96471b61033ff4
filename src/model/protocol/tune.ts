import type { Taken } from '../evidence/truth-sample.ts';
import type { Change } from '../result/change.ts';

/** A view and a frame that `truth` has sampled. */
export interface Moment {
  view: string;
  frame: number;
}

/** What only the page knows of a light. */
export interface LiveLight {
  name: string;
  path: number[];
  /** Whether its target has moved, as that of a sun which follows the player. */
  follows: boolean;
  /** The options of its shadow node, by the property that a change names. */
  options: Record<string, number>;
}

/** What made an object, which decides how a change to it is written. */
export type Framework = 'three' | 'fiber' | 'aframe';

export interface LiveScene {
  lights: LiveLight[];
  /** Of all shadow maps. */
  bytes: number;
  /** By path, joined with commas. Absent: `three`. */
  frameworks: Record<string, Framework>;
}

/** The calls with which `tune` tries settings in the page that `truth` has just walked through. */
export interface TuneCalls {
  /** Call it after a sample, so that an app can be put back as it was then. */
  remember(moment: Moment): void;
  describe(): LiveScene;
  /** Replaces the changes of the last call. */
  apply(changes: Change[]): void;
  sample(moment: Moment): Taken;
}

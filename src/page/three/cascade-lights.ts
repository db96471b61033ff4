import type { ShadowLight } from './internals.ts';

/** The `CSM` addon of `WebGLRenderer` makes a light for each cascade. The first stands for them all. */
export const firstCascades = new WeakMap<ShadowLight, ShadowLight>();

export const leaderOf = (light: ShadowLight): ShadowLight => firstCascades.get(light) ?? light;

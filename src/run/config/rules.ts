import { LIMITS } from '../../model/config/limits.ts';
import type { NumberRule } from '../../model/config/numbers.ts';
import { kindsWith, TOPOLOGY_KINDS, type TopologyKind } from '../../model/config/plan.ts';

const SIDE: NumberRule = { unit: 'px', min: 16, max: LIMITS.pixels, integer: true };

export const TARGET_RULES = {
  width: SIDE,
  height: SIDE,
  dpr: { unit: '', min: 0.25, max: 4 },
  refreshHz: { unit: 'Hz', min: 1, max: 1000 },
} satisfies Record<string, NumberRule>;

export const TARGET_DEFAULTS = {
  width: [640, 'default: large enough to show a fault, small enough for a software adapter'],
  height: [360, 'default: 16:9 at the default width'],
  dpr: [1, 'default: one device pixel for each CSS pixel'],
  refreshHz: [60, 'default: the commonest display'],
} as const;

export const CAPTURE_RULES = {
  frames: { unit: 'frames', min: 1, max: LIMITS.frames, integer: true },
  warmupFrames: { unit: 'frames', min: 1, max: LIMITS.warmupFrames, integer: true },
  sustainSeconds: { unit: 's', min: 0.1, max: LIMITS.seconds },
  timeoutSeconds: { unit: 's', min: 0.1, max: LIMITS.seconds },
} satisfies Record<string, NumberRule>;

export const CAPTURE_DEFAULTS = {
  frames: [60, 'default: one second at the default refresh rate'],
  warmupFrames: [4, 'default: three.js may still draw a frozen map on its second frame'],
  timeoutSeconds: [60, 'default: room for a software adapter to compile a large scene'],
} as const;

export const TOPOLOGY_RULES = {
  mapSize: { unit: 'texels', min: 16, max: 16_384, integer: true },
  cascades: { unit: 'count', min: 1, max: 16, integer: true },
  tiles: { unit: 'count', min: 1, max: 16, integer: true },
  levels: { unit: 'count', min: 1, max: 16, integer: true },
  distance: { unit: 'm', min: 1e-6 },
  radius: { unit: 'texels', min: 0 },
  bias: { unit: '' },
  normalBias: { unit: 'm' },
} satisfies Record<string, NumberRule>;

const REPLACING_KINDS = TOPOLOGY_KINDS.filter((kind) => kind !== 'as-authored');
const TRAIT_KEYS = ['cascades', 'tiles', 'levels', 'module', 'options'] as const;

/** Keys that only some kinds read. On another kind they would be silently ignored. */
export const KINDS_OF_KEY: Record<string, TopologyKind[]> = {
  ...Object.fromEntries(['mapSize', 'radius', 'bias', 'normalBias'].map((key) => [key, REPLACING_KINDS])),
  ...Object.fromEntries(TRAIT_KEYS.map((key) => [key, kindsWith(key)])),
};

import type { Light } from 'three/webgpu';
import { applySchema, COUNT, DISTANCE, FADE, finite, METRES, or, type Schema } from '../core/schema.ts';

/** What an author decides about one light's shadow. Map size, filter radius and intensity are on `light.shadow`. */
export interface VisibilitySettings {
  /** Metres along the light, on every surface. */
  depthBias: number;
  /** Further metres on a grazing surface; none on one that faces the light. */
  slopeBias: number;
  /** Metres along the normal, scaled as `slopeBias` is. 0 turns it off. */
  normalBias: number;
  /** Keeps the biases from lifting contacts in a small world. It defaults to null, no limit, once a bias is given. */
  maxBiasTexels: number | null;
  /** The light's apparent diameter in degrees, which sets how fast a penumbra widens. 0: plain PCF. */
  lightAngle: number;
  /** The length of the contact march, in metres. 0 turns it off. */
  contactDistance: number;
  /** Map passes in a frame, for all of a renderer's lights together. The lowest figure among them holds. */
  passBudget: number;
}

export interface CascadeSettings extends VisibilitySettings {
  /** The view depth up to which shadows are unfaded, in metres. */
  distance: number;
  /** From 1 to 4. */
  cascades: number;
  /** The share of a cascade's range over which it blends into the next. */
  blend: number;
  /** Cameras that keep an atlas at one time. A further one takes over another's. */
  maxViews: number;
}

export const VISIBILITY_SCHEMA: Schema<VisibilitySettings> = {
  depthBias: [0.002, METRES],
  slopeBias: [0.01, METRES],
  normalBias: [0.004, METRES],
  maxBiasTexels: [
    1,
    or(
      finite('0 or more texels, or null', (value) => value >= 0),
      null,
    ),
  ],
  lightAngle: [2, finite('from 0 to 90 degrees', (value) => value >= 0 && value <= 90)],
  contactDistance: [0.12, METRES],
  passBudget: [32, COUNT],
};

export const CASCADE_SCHEMA: Schema<CascadeSettings> = {
  distance: [undefined, DISTANCE],
  cascades: [4, finite('1, 2, 3 or 4', (value) => [1, 2, 3, 4].includes(value))],
  blend: [0.1, FADE],
  maxViews: [4, COUNT],
  ...VISIBILITY_SCHEMA,
};

const USER_DATA_KEY = 'cascadeAtlasShadow';
const BIASES = ['depthBias', 'slopeBias', 'normalBias'];

/** The options that a node was given. They live in `light.userData`, which three saves, loads and clones. */
export const savedOptions = (light: Light): object | undefined => light.userData[USER_DATA_KEY];

export function saveOptions(light: Light, options: object | undefined): void {
  if (options) light.userData[USER_DATA_KEY] = options;
  else delete light.userData[USER_DATA_KEY];
}

/** A bias that is given holds as it is: the limit in texels then defaults to none. */
export function resolveSettings<Settings>(
  owner: string,
  schema: Schema<Settings>,
  options: object,
): Readonly<Settings> {
  const isGiven = (name: string): boolean => Reflect.get(options, name) !== undefined;
  const unlimited = !isGiven('maxBiasTexels') && BIASES.some(isGiven);
  return applySchema(owner, schema, unlimited ? { ...options, maxBiasTexels: null } : options);
}

const MAP_SIZES = { least: 64, most: 4096 };

export function checkedMapSize(owner: string, size: number): number {
  if (Number.isInteger(size) && size >= MAP_SIZES.least && size <= MAP_SIZES.most) return size;
  throw new RangeError(
    `${owner}: mapSize must be a whole number from ${MAP_SIZES.least} to ${MAP_SIZES.most}, not ${size}.`,
  );
}

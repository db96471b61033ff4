import type { Light } from 'three/webgpu';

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

type Rule = [wanted: string, holds: (value: number) => boolean];
export type Schema<Settings> = { [Name in keyof Settings]: [fallback: number | undefined, rule: Rule] };

const METRES: Rule = ['0 or more metres', (value) => value >= 0];
const COUNT: Rule = ['a whole number, 1 or more', (value) => Number.isInteger(value) && value >= 1];

export const VISIBILITY_SCHEMA: Schema<VisibilitySettings> = {
  depthBias: [0.002, METRES],
  slopeBias: [0.01, METRES],
  normalBias: [0.004, METRES],
  maxBiasTexels: [2, ['0 or more texels, or null', (value) => value >= 0]],
  lightAngle: [2, ['from 0 to 90 degrees', (value) => value >= 0 && value <= 90]],
  contactDistance: [0.12, METRES],
  passBudget: [32, COUNT],
};

export const CASCADE_SCHEMA: Schema<CascadeSettings> = {
  distance: [undefined, ['a positive number of metres', (value) => value > 0]],
  cascades: [4, ['1, 2, 3 or 4', (value) => [1, 2, 3, 4].includes(value)]],
  blend: [0.1, ['from 0 to 0.5', (value) => value >= 0 && value <= 0.5]],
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

/** Fills in defaults, and refuses what is unknown or out of range. `owner` names the node in the message. */
export function resolveSettings<Settings>(
  owner: string,
  schema: Schema<Settings>,
  options: object,
): Readonly<Settings> {
  const given = new Map<string, unknown>(Object.entries(options).filter(([, value]) => value !== undefined));
  for (const name of given.keys()) {
    if (!Object.hasOwn(schema, name)) {
      throw new RangeError(`${owner}: unknown option "${name}". Known: ${Object.keys(schema).join(', ')}.`);
    }
  }
  if (!given.has('maxBiasTexels') && BIASES.some((name) => given.has(name))) given.set('maxBiasTexels', null);

  const entries = Object.entries<[number | undefined, Rule]>(schema).map(([name, [fallback, [wanted, holds]]]) => {
    const value = given.has(name) ? given.get(name) : fallback;
    const valid = value === null ? name === 'maxBiasTexels' : Number.isFinite(value) && holds(value as number);
    if (!valid) throw new RangeError(`${owner}: ${name} must be ${wanted}, not ${String(value)}.`);
    return [name, value];
  });
  return Object.freeze(Object.fromEntries(entries));
}

const MAP_SIZES = { least: 64, most: 4096 };

/** Twice the largest size, for an atlas, is what every WebGPU device allows. */
export function checkedMapSize(owner: string, size: number): number {
  if (Number.isInteger(size) && size >= MAP_SIZES.least && size <= MAP_SIZES.most) return size;
  throw new RangeError(
    `${owner}: mapSize must be a whole number from ${MAP_SIZES.least} to ${MAP_SIZES.most}, not ${size}.`,
  );
}

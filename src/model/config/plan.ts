export const CHECK_IDS = [
  'golden',
  'shimmer',
  'truth',
  'contact',
  'trace',
  'cache',
  'resources',
  'lifecycle',
  'rules',
  'presentation',
] as const;
export type CheckId = (typeof CHECK_IDS)[number];

/**
 * `stock`: a shadow of three's own, which shadowcheck sets up. `cached`: it keeps its maps and a commit log.
 * `rival`: a cache must beat it. `nodes`: it needs three's node renderer. `plain`: it only sets the sun's own map.
 * The others are keys of the config that only some kinds read.
 */
type Trait = 'stock' | 'cached' | 'rival' | 'nodes' | 'plain' | 'cascades' | 'tiles' | 'levels' | 'module' | 'options';

/** Simplest first, which is how `compare` breaks a tie. */
const TOPOLOGY_TRAITS = {
  'as-authored': [],
  single: ['stock', 'rival', 'plain'],
  follow: ['stock', 'plain'],
  sun: ['stock'],
  csm: ['stock', 'rival', 'cascades'],
  tile: ['stock', 'rival', 'nodes', 'tiles'],
  clipmap: ['cached', 'levels', 'options'],
  'cascade-atlas': ['cached', 'cascades', 'options'],
  custom: ['module', 'options'],
} satisfies Record<string, Trait[]>;
export type TopologyKind = keyof typeof TOPOLOGY_TRAITS;
export const TOPOLOGY_KINDS = Object.keys(TOPOLOGY_TRAITS) as TopologyKind[];
export const kindsWith = (trait: Trait): TopologyKind[] =>
  TOPOLOGY_KINDS.filter((kind) => (TOPOLOGY_TRAITS[kind] as Trait[]).includes(trait));

export const FILTERS = ['basic', 'pcf', 'pcf-soft', 'vsm'] as const;
export type Filter = (typeof FILTERS)[number];

export const GOLDEN_PICTURES = ['both', 'visibility'] as const;

/** `WebGPURenderer`, `WebGLRenderer`, and `WebGPURenderer` on its WebGL 2 back end. */
export const RENDERERS = ['webgpu', 'webgl', 'webgl-fallback'] as const;
export type RendererKind = (typeof RENDERERS)[number];

export type AdapterType = 'software' | 'hardware';
export type Triple = [number, number, number];

/** A topology with its labels resolved to plain numbers. The page derives whatever is absent from the scene. */
export interface TopologyPlan {
  kind: TopologyKind;
  /** Name of the sun to change, in a scene that has several. */
  light?: string;
  filter?: Filter;
  reversedDepth?: boolean;
  mapSize?: number;
  cascades?: number;
  /** Tiles along each side. */
  tiles?: number;
  levels?: number;
  distance?: number;
  /** Filter radius in texels. */
  radius?: number;
  bias?: number;
  normalBias?: number;
  /** `custom`: absolute path of the module that attaches the node. */
  module?: string;
  /** `clipmap`, `cascade-atlas`, `custom`: further options, handed to the node as they are. */
  options?: Record<string, unknown>;
}

/** A pose for the scene's camera, or the name of one of the scene's further `cameras`. */
export type ViewPlan = { position: Triple; target: Triple; fov?: number } | { camera: string };

/** How the names of the views of `hasHeldOutViews` begin. */
export const HELD_OUT = 'held-out';

/** A flight at constant speed through the poses, over the whole trace. It replaces the scene's `moveCamera`. */
export type PathPlan = { position: Triple; target: Triple }[];

export type AppStep =
  | { click: string }
  | { press: string }
  | { hold: string }
  | { waitFor: string }
  | { evaluate: string }
  /** In seconds of the app's own time. */
  | { wait: number }
  /** In heights of the window. */
  | { scroll: number }
  /** Each is a share of the window's width and height, from the top left. */
  | { drag: { from: [number, number]; to: [number, number] } };

/** How to reach and prepare a running app. */
export interface AppPlan {
  webServer?: { command: string; cwd: string; reuseExistingServer?: boolean };
  /** Absolute path of a login that Playwright saved. */
  storageState?: string;
  /** By lower-case name. Sent to the app's own origin alone. */
  headers?: Record<string, string>;
  steps?: AppStep[];
  /** A JavaScript expression that is true once the app is ready. */
  ready?: string;
  /** Further values that the page may know and no output may hold, such as the cookies of a Playwright test. */
  secrets?: string[];
  /** Names that choose among several scenes or cameras. */
  scene?: string;
  camera?: string;
}

export type AppSource = { kind: 'url'; url: string } & AppPlan;
export type SourcePlan = { kind: 'module' | 'gltf'; path: string; viteMode?: string } | AppSource;

/** Everything that capture needs for one scene under one topology. */
export interface CasePlan {
  id: string;
  scene: string;
  topology: string;
  source: SourcePlan;
  topologyPlan: TopologyPlan;
  target: { width: number; height: number; dpr: number; refreshHz: number };
  /** Empty: the scene's own camera, as the view `default`, and each of its `cameras`. */
  views: Record<string, ViewPlan>;
  path?: PathPlan;
  /** `tune`: the text of `function applyShadowSettings`, which the page calls before the scene's first render. */
  shadowSettings?: string;
  /** `tune`: the page remembers the moments that `truth` samples, to render them again. */
  isTuned?: boolean;
  /** `tune`: `truth` also judges views that the search did not see. */
  hasHeldOutViews?: boolean;
  /** The objects that waivers name. The config makes these names public, so they are never taken for secrets. */
  waivedNames?: string[];
  checks: CheckId[];
  frames: number;
  warmupFrames: number;
  /** Sustained mode: the trace runs for this long in place of `frames`. */
  sustainSeconds?: number;
  /** The trace rasterises only a sample of its frames. It still counts all, and times all on the CPU. */
  samplesGpuTime?: boolean;
  seed: number;
  /** With `visibility`, a change of the shaded picture alone passes. */
  golden?: (typeof GOLDEN_PICTURES)[number];
  adapter: AdapterType;
  /** For a model or a scene module. Absent: `webgpu`. */
  renderer?: RendererKind;
  /** Folder of the `three` package to use. Absent: the scene's own, else shadowcheck's. */
  threePath?: string;
  /** The longest that a page may go without making progress. */
  timeoutSeconds: number;
}

import { resolve } from 'node:path';
import type { Catalog } from '../../judge/catalog.ts';
import type { Gates } from '../../model/config/gates.ts';
import { authored, derived } from '../../model/config/helpers.ts';
import { refuseAt } from '../../model/config/issues.ts';
import type { Authored } from '../../model/config/labels.ts';
import { LIMITS } from '../../model/config/limits.ts';
import { ConfigNumbers } from '../../model/config/numbers.ts';
import type { CasePlan, CheckId, RendererKind, SourcePlan, TopologyPlan } from '../../model/config/plan.ts';
import { APP_KEYS, type Config, type SceneConfig } from '../../model/config/schema.ts';
import { ANY_UNIT } from '../../model/config/units.ts';
import { formatNumber } from '../../model/result/format-amount.ts';
import type { Quantities } from '../../model/result/quantity.ts';
import { assertKnown, resolveGates, topologyNames } from './gates.ts';
import { CAPTURE_DEFAULTS, CAPTURE_RULES, TARGET_DEFAULTS, TARGET_RULES } from './rules.ts';
import { parseSource, SOURCE_FORMS } from './source.ts';
import { declareTopology } from './topologies.ts';

type CaptureKey = keyof typeof CAPTURE_RULES;
type CaptureSettings = Pick<CasePlan, CaptureKey | 'seed' | 'golden'> & {
  checks?: CheckId[];
  renderers?: RendererKind[];
};

export interface SceneSettings extends CaptureSettings, Pick<CasePlan, 'source' | 'views' | 'path'> {
  topologies?: string[];
}

/** A config with its defaults filled in, its numbers resolved and its paths absolute. */
export interface Settings {
  target: CasePlan['target'];
  /** For a scene that is not in the config. */
  capture: CaptureSettings;
  scenes: Map<string, SceneSettings>;
  topologies: Map<string, TopologyPlan>;
  gates: Gates;
  numbers: Quantities;
}

/** Numbers from flags. They win over the config, and formulas see them. */
export type Overrides = Partial<Record<'width' | 'height' | CaptureKey, number>>;

const DEFAULT_SEED = 1;
const FLAG_SOURCE = 'a flag';

/** What the flags of a saved run said of its trace. Its formulas need that when it is judged again. */
export const captureOverridesIn = (numbers: Quantities): Overrides =>
  Object.fromEntries(
    Object.keys(CAPTURE_RULES).flatMap((key) =>
      numbers[key]?.source === FLAG_SOURCE ? [[key, numbers[key].value]] : [],
    ),
  );

const asAuthored = (defaults: Record<string, readonly [number, string]>): Record<string, Authored> =>
  Object.fromEntries(Object.entries(defaults).map(([key, [value, why]]) => [key, authored(value, why)]));

const defined = <Fields extends object>(fields: Fields): Fields =>
  Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== undefined)) as Fields;

function resolveSource(name: string, scene: SceneConfig, directory: string): SourcePlan {
  const source =
    parseSource(scene.source, directory) ??
    refuseAt(['scenes', name, 'source'], `("${scene.source}") must be ${SOURCE_FORMS}.`);
  const { viteMode } = scene;
  if (viteMode && source.kind !== 'module')
    refuseAt(['scenes', name, 'viteMode'], "is only for a scene module. Give an app's mode in its `webServer`.");
  if (source.kind !== 'url') {
    const misplaced = APP_KEYS.find((key) => scene[key] !== undefined);
    return misplaced
      ? refuseAt(['scenes', name, misplaced], 'is only for a scene whose source is a URL.')
      : { ...source, viteMode };
  }
  const server = typeof scene.webServer === 'string' ? { command: scene.webServer } : scene.webServer;
  const webServer = server && { ...server, cwd: resolve(directory, server.cwd ?? '.') };
  const login = {
    storageState: scene.storageState && resolve(directory, scene.storageState),
    headers: scene.headers && Object.fromEntries(new Headers(scene.headers)),
  };
  const { steps, ready, camera } = scene;
  return { ...source, ...login, webServer, steps, ready, scene: scene.scene, camera };
}

/** Throws a `ConfigError`. `directory` is the config's folder. */
export function resolveConfig(config: Config, directory: string, overrides: Overrides, catalog: Catalog): Settings {
  const numbers = new ConfigNumbers();
  const flags = Object.fromEntries(
    Object.entries(defined(overrides)).map(([key, value]) => [key, authored(value, FLAG_SOURCE)]),
  );
  // A count of frames on the command line means a trace of that many, whatever duration the config asks for.
  const forced = { ...(overrides.frames === undefined ? {} : { sustainSeconds: undefined }), ...flags };

  const target = numbers.declareEach(
    ['target'],
    { ...asAuthored(TARGET_DEFAULTS), ...defined(config.target ?? {}), ...flags },
    TARGET_RULES,
  );
  const capture = numbers.declareEach(
    [],
    { ...asAuthored(CAPTURE_DEFAULTS), ...defined(config), ...forced },
    CAPTURE_RULES,
  );
  numbers.declare(['quantities', 'frameAllowance'], derived('1000 / refreshHz', 'the time of one frame'), {
    unit: 'ms',
  });
  const quantities = Object.entries(config.quantities ?? {});
  if (quantities.length > LIMITS.quantities)
    refuseAt(
      ['quantities'],
      `has ${formatNumber(quantities.length)} entries; the limit is ${formatNumber(LIMITS.quantities)}.`,
    );
  for (const [name, number] of quantities) {
    if (!/^[a-z_]\w*$/i.test(name))
      refuseAt(['quantities', name], 'cannot be named in a formula. Use letters, digits and _.');
    numbers.declare(['quantities', name], number, { unit: name === 'frameAllowance' ? 'ms' : ANY_UNIT });
  }
  const topologies = Object.entries(config.topologies ?? {}).map(
    ([name, topology]) => [name, declareTopology(name, topology, directory, numbers)] as const,
  );
  const scenes = Object.entries(config.scenes).map(
    ([name, scene]) => [name, scene, numbers.declareEach(['scenes', name], scene, CAPTURE_RULES)] as const,
  );

  const gates = resolveGates(config, numbers, catalog);
  const resolvedTarget = target() as Settings['target'];
  const longestSide = Math.max(resolvedTarget.width, resolvedTarget.height) * resolvedTarget.dpr;
  if (longestSide > LIMITS.pixels)
    refuseAt(['target'], `is ${longestSide} pixels across after DPR; the limit is ${LIMITS.pixels}.`);
  const common = {
    ...capture(),
    seed: config.seed ?? DEFAULT_SEED,
    checks: config.checks,
    renderers: config.renderers,
  } as CaptureSettings;

  function resolveScene(name: string, scene: SceneConfig, own: Overrides): SceneSettings {
    for (const [index, topology] of (scene.topologies ?? []).entries()) {
      assertKnown(['scenes', name, 'topologies', index], 'topology', topology, topologyNames(config));
    }
    const { views = {}, path, topologies, seed = common.seed, checks = common.checks } = scene;
    const settings = {
      ...common,
      // A scene's count of frames wins over a duration at the top.
      ...(own.frames === undefined ? {} : { sustainSeconds: undefined }),
      ...own,
      seed,
      golden: scene.golden ?? config.golden,
      checks,
      renderers: scene.renderers ?? config.renderers,
      source: resolveSource(name, scene, directory),
      views,
      path,
      topologies,
    };
    for (const key of Object.keys(forced).filter((key): key is CaptureKey => key in CAPTURE_RULES)) {
      settings[key] = common[key] as number;
    }
    return settings;
  }

  return {
    target: resolvedTarget,
    capture: common,
    scenes: new Map(scenes.map(([name, scene, own]) => [name, resolveScene(name, scene, own())])),
    topologies: new Map(topologies.map(([name, get]) => [name, get()])),
    gates,
    numbers: numbers.all(),
  };
}

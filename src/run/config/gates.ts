import { BOUNDS, type Catalog } from '../../judge/catalog.ts';
import { type Budget, type Gates, NO_REASON } from '../../model/config/gates.ts';
import { type ConfigPath, refuseAt } from '../../model/config/issues.ts';
import type { Gated, Measured } from '../../model/config/labels.ts';
import { type ConfigNumbers, readAt } from '../../model/config/numbers.ts';
import { TOPOLOGY_KINDS } from '../../model/config/plan.ts';
import { type LimitProfile, PROFILES } from '../../model/config/profile.ts';
import type { Config } from '../../model/config/schema.ts';
import { suggest } from '../../model/config/suggest.ts';
import { parseAmount, toUnit } from '../../model/config/units.ts';

type Common = Omit<Budget, 'label' | 'bound'>;

const HIGHER_IS_BETTER = ['cache.reuse'];

export function assertKnown(path: ConfigPath, what: string, name: string, known: readonly string[]): void {
  if (!known.includes(name)) refuseAt(path, `names the unknown ${what} "${name}". ${suggest(name, known)}`);
}

export const topologyNames = (config: Config): string[] => [
  ...new Set([...Object.keys(config.topologies ?? {}), ...TOPOLOGY_KINDS]),
];

/** A misspelt name would narrow a budget away from every case, and it would never fail. */
function assertNarrowing(
  path: ConfigPath,
  { scenes = [], topologies = [] }: Pick<Budget, 'scenes' | 'topologies'>,
  config: Config,
): void {
  for (const [index, name] of scenes.entries())
    assertKnown([...path, 'scenes', index], 'scene', name, Object.keys(config.scenes));
  for (const [index, name] of topologies.entries())
    assertKnown([...path, 'topologies', index], 'topology', name, topologyNames(config));
}

const amountAt = (path: ConfigPath, text: string | number, unit: string): number =>
  readAt(path, text, () => toUnit(parseAmount(text, unit), unit));

function gatedBudgets(path: ConfigPath, gated: Gated, common: Common, numbers: ConfigNumbers): Budget[] {
  const limits = BOUNDS.flatMap((bound) => {
    const [given, place] = [gated[bound], [...path, bound]];
    if (given === undefined) return [];
    if (typeof given !== 'object') return [{ bound, limit: amountAt(place, given, common.unit) }];
    const limit = numbers.declare(place, given, { unit: common.unit })();
    const { formula, inputs } = numbers.quantity(place);
    return [{ bound, limit, formula, inputs }];
  });
  if (limits.length === 0) refuseAt(path, 'needs a max or a min.');
  if (limits.length === 2 && limits[0].limit < limits[1].limit)
    refuseAt(path, 'has a max under its min, so nothing can pass.');
  return limits.map((limit) => ({ label: 'Gated', ...common, ...limit }));
}

function measuredBudgets(path: ConfigPath, measured: Measured, common: Common): Budget[] {
  if (common.metric.startsWith('golden.'))
    refuseAt(path, `cannot be Measured: ${common.metric} is itself a change from the approved run. Make it Gated.`);
  const relative = String(measured.tolerance).trim().endsWith('%');
  const tolerance = amountAt([...path, 'tolerance'], measured.tolerance, relative ? 'ratio' : common.unit);
  if (tolerance < 0) refuseAt([...path, 'tolerance'], 'is negative.');
  const worse = measured.worse ?? (HIGHER_IS_BETTER.includes(common.metric) ? 'lower' : 'higher');
  const bounds = { higher: ['max'] as const, lower: ['min'] as const, either: BOUNDS }[worse];
  return bounds.map((bound) => ({ label: 'Measured', ...common, bound, tolerance, relative }));
}

function resolveProfile({ profile }: Config, numbers: ConfigNumbers): LimitProfile | null {
  if (!profile) return null;
  if (typeof profile === 'string') return { name: profile, limits: PROFILES[profile] };
  const rules = Object.fromEntries(
    Object.keys(profile.limits).map((name) => [name, { unit: 'count', min: 0, integer: true }]),
  );
  const limits = numbers.declareEach(['profile', 'limits'], profile.limits, rules)() as Record<string, number>;
  return { name: profile.name, limits: { ...PROFILES[profile.extends ?? 'default'], ...limits } };
}

/** Resolves budgets, waivers and the limit profile. Every other number must be declared already. */
export function resolveGates(config: Config, numbers: ConfigNumbers, catalog: Catalog): Gates {
  const profile = resolveProfile(config, numbers);
  const budgets = (config.budgets ?? []).flatMap((budget, index) => {
    const path = ['budgets', index];
    const { metric, why = NO_REASON, scenes, topologies, adapter } = budget;
    assertKnown([...path, 'metric'], 'metric', metric, [...catalog.metrics.keys()]);
    assertNarrowing(path, budget, config);
    const unit = catalog.metrics.get(metric)?.unit ?? '';
    const common = { metric, unit, why, builtIn: false, scenes, topologies, adapter };
    return budget.label === 'Gated'
      ? gatedBudgets(path, budget, common, numbers)
      : measuredBudgets(path, budget, common);
  });
  const waivers = config.waivers ?? [];
  for (const [index, waiver] of waivers.entries()) {
    assertKnown(['waivers', index, 'rule'], 'rule', waiver.rule, [...catalog.rules.keys()]);
    assertNarrowing(['waivers', index], waiver, config);
  }
  return { budgets, waivers, profile };
}

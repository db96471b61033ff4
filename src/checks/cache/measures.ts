import type { Diagnosis, Finding } from '../../model/result/finding.ts';
import { formatAmount } from '../../model/result/format-amount.ts';
import { measuredQuantity, type Quantities, unavailableQuantity } from '../../model/result/quantity.ts';
import { threshold } from '../../model/thresholds.ts';
import type { MetricInfo } from '../check.ts';
import { type Audit, nameOfMap, type Standing } from './audit.ts';
import { bareName } from './faults.ts';

const SOURCE = 'the commit log, replayed against the observed passes over the trace';

export const METRICS: Record<string, MetricInfo> = {
  'cache.reuse': {
    unit: 'ratio',
    description: 'The share of sampled texels kept from an earlier frame, overlays aside.',
  },
  'cache.commits.mean': { unit: 'commits/frame', description: 'Maps committed in a frame.' },
  'cache.debt.mean': {
    unit: 'ratio',
    description: 'The share of desired coverage that a frame leaves for later, in the worst view of a light.',
    gate: { max: 0.5, why: 'a cache that is usually half behind is not keeping up with its camera' },
  },
  'cache.debt.max': { unit: 'ratio', description: 'The same, in the worst frame.' },
  'cache.invalidCoverage.mean': {
    unit: 'ratio',
    description: 'The share of what receivers need that is missing or out of date, in the worst view of a light.',
    gate: { max: 0.25, why: 'falling through to a coarser map is for bursts, not for the steady state' },
  },
  'cache.invalidCoverage.max': { unit: 'ratio', description: 'The same, in the worst frame.' },
  'cache.age.max': {
    unit: 'frames',
    description: 'The longest that a map was owed work and had none done.',
    gate: { max: 15, why: 'a quarter of a second at 60 Hz, after which a late shadow is seen to pop' },
  },
};

export const unmeasured = (reason: string): Quantities =>
  Object.fromEntries(Object.entries(METRICS).map(([id, { unit }]) => [id, unavailableQuantity(unit, SOURCE, reason)]));

const sum = <Item>(items: Item[], of: (item: Item) => number): number =>
  items.reduce((total, item) => total + of(item), 0);
const greatest = <Item>(items: Item[], of: (item: Item) => number): Item =>
  items.reduce((best, item) => (of(item) > of(best) ? item : best));

const reuseOf = (standings: Standing[]): number =>
  sum(standings, (each) => each.reusedTexels) / (sum(standings, (each) => each.sampledTexels) || 1);

function groups(standings: Standing[], keyOf: (standing: Standing) => unknown): Standing[][] {
  const byKey = new Map<unknown, Standing[]>();
  for (const standing of standings) {
    const key = keyOf(standing);
    if (!byKey.get(key)?.push(standing)) byKey.set(key, [standing]);
  }
  return [...byKey.values()];
}

/** A share averaged over the maps of one light and view: its highest mean over time, and its highest in any frame. */
function worstShare(standings: Standing[], field: 'debt' | 'invalid'): { mean: number; max: number; worst: Standing } {
  const mean = (group: Standing[]): number => sum(group, (standing) => standing[field]) / group.length;
  const views = groups(standings, ({ map }) => JSON.stringify([map.light, map.view]));
  const view = greatest(views, mean);
  const frames = views.flatMap((each) => groups(each, ({ frame }) => frame));
  return { mean: mean(view), max: mean(greatest(frames, mean)), worst: greatest(view, (standing) => standing[field]) };
}

const diagnose = ({ map, frame }: Standing, rule: string, what: string, hint: string): Diagnosis[] => [
  { rule, kind: 'cache', message: `${nameOfMap(map)} ${what}.`, hint, light: map.light, frame },
];

/** A warning for each light whose cache keeps next to nothing, and pays for it in draws. */
export function uselessCaches({ standings, maps }: Audit, frames: number): Finding[] {
  const kept = standings.filter(({ map }) => !map.overlay);
  return groups(kept, ({ map }) => map.light).flatMap((own): Finding[] => {
    const { light } = own[0].map;
    const reuse = reuseOf(own);
    const commits = maps.filter((map) => map.light === light).flatMap((map) => map.commits);
    const draws = sum(commits, (commit) => (commit.frame < 0 ? 0 : commit.draws)) / frames;
    if (reuse >= threshold('compare.minReuse') || draws < threshold('cache.leastWastedDraws')) return [];
    const message = `The cache of ${bareName(light)} keeps ${formatAmount(reuse, 'ratio')} of its texels from frame to frame, and takes ${formatAmount(draws, 'draws/frame')}.`;
    const hint = 'Move the light more slowly, or in steps. `shadowcheck compare` says whether a plain map is cheaper.';
    return [{ rule: 'cache/no-reuse', kind: 'cache', verdict: 'warn', message, hint, light }];
  });
}

export function measure(
  audit: Audit,
  frames: number,
): { numbers: Quantities; diagnoses?: Record<string, Diagnosis[]> } {
  const standings = audit.standings.filter(({ map }) => !map.overlay);
  if (standings.length === 0) return { numbers: unmeasured('no logged map was sampled during the trace') };
  const debt = worstShare(standings, 'debt');
  const invalid = worstShare(standings, 'invalid');
  const oldest = greatest(audit.standings, ({ age }) => age);
  const values = {
    'cache.reuse': reuseOf(standings),
    'cache.commits.mean': sum(audit.maps, ({ commits }) => commits.filter(({ frame }) => frame >= 0).length) / frames,
    'cache.debt.mean': debt.mean,
    'cache.debt.max': debt.max,
    'cache.invalidCoverage.mean': invalid.mean,
    'cache.invalidCoverage.max': invalid.max,
    'cache.age.max': oldest.age,
  };
  const behind = diagnose(
    debt.worst,
    'cache/debt',
    `fell behind by ${formatAmount(debt.worst.debt, 'ratio')} of its desired coverage`,
    'Allow more draws a frame (the clipmap: prefetchDraws), or cover a shorter distance.',
  );
  const uncovered = diagnose(
    invalid.worst,
    'cache/invalid-coverage',
    `lacked ${formatAmount(invalid.worst.invalid, 'ratio')} of what its receivers needed`,
    'Allow more corrective draws a frame (the clipmap: correctionDraws), or move the sun in steps (lightTolerance).',
  );
  return {
    numbers: Object.fromEntries(
      Object.entries(values).map(([id, value]) => [id, measuredQuantity(value, METRICS[id].unit, SOURCE)]),
    ),
    diagnoses: {
      'cache.debt.mean': behind,
      'cache.debt.max': behind,
      'cache.invalidCoverage.mean': uncovered,
      'cache.invalidCoverage.max': uncovered,
      'cache.age.max': diagnose(
        oldest,
        'cache/starvation',
        `waited ${oldest.age} frames with work owed and none done`,
        'Serve the longest-waiting map first, whatever the budget (the clipmap: maxAge).',
      ),
    },
  };
}

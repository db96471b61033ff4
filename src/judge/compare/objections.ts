import { formatAmount } from '../../model/result/format-amount.ts';
import { threshold } from '../../model/thresholds.ts';
import { type Contender, type Costed, isCache, isTraced, STOCK_RIVALS, valueIn } from './contender.ts';
import { clearlyCheaper, MIN_REUSE, submittedWork } from './cost.ts';

const [WORSE_ERROR, LEAST_ERROR_GAP] = [threshold('compare.worseError'), threshold('compare.leastErrorGap')];

/** Texels can all be kept while every caster is drawn again into an overlay. Like CSM, such a cache saves no draw. */
function savesWork(cache: Contender, csm: Contender): boolean {
  const [own, uncached] = [cache, csm].map(({ numbers }) => submittedWork(numbers));
  return own === null || uncached === null || own <= (1 - MIN_REUSE) * uncached;
}

/** A cache must earn its complexity: by measured reuse, against one map, CSM and Tile on the same scene. */
function cacheObjection(cache: Costed, all: Contender[]): string | null {
  const stock = all.filter(({ kind }) => STOCK_RIVALS.includes(kind));
  const absent = STOCK_RIVALS.filter(
    (kind) => !stock.some((rival) => rival.kind === kind && (rival.cost || rival.verdict === 'skipped')),
  );
  if (absent.length > 0) return `A cache must first be compared with ${absent.join(', ')}.`;
  const reuse = valueIn(cache, 'cache.reuse');
  if (reuse === null) return 'Its reuse was not measured, and only reuse justifies a cache.';
  if (reuse < MIN_REUSE)
    return `It reuses only ${formatAmount(reuse, 'ratio')} of its texels, which does not justify a cache.`;
  if (stock.some((rival) => rival.kind === 'csm' && !savesWork(cache, rival)))
    return 'It draws about as much as CSM, which keeps nothing. That does not justify a cache.';
  const unbeaten = stock.find(
    (rival) =>
      rival.verdict !== 'fail' &&
      rival.cost &&
      !qualityObjection(rival, all) &&
      !clearlyCheaper(cache.cost, rival.cost),
  );
  return unbeaten ? `A cache must clearly beat ${unbeaten.topology}, and it does not.` : null;
}

/** To pass is not to look as good. It is held against those that no other objection can rule out. */
function qualityObjection(contender: Contender, all: Contender[]): string | null {
  const errorOf = (rival: Contender): number => valueIn(rival, 'truth.errorRatio') ?? Number.NaN;
  const error = errorOf(contender);
  const better = all.find(
    (rival) =>
      rival.verdict === 'pass' &&
      rival.cost !== null &&
      !isCache(rival) &&
      error > WORSE_ERROR * errorOf(rival) &&
      error > errorOf(rival) + LEAST_ERROR_GAP,
  );
  return better
    ? `Its shadows are clearly worse: ${formatAmount(error, 'ratio')} error, against ${formatAmount(errorOf(better), 'ratio')} for ${better.topology}.`
    : null;
}

/** Why a contender cannot be recommended, whatever it costs. */
export function objectionTo(contender: Contender, all: Contender[]): string | null {
  const { verdict, findings, cost } = contender;
  const rules = [...new Set(findings.filter((finding) => finding.verdict === verdict).map(({ rule }) => rule))];
  if (verdict === 'fail') return `It fails ${rules.join(', ')}. ${findings[0]?.message ?? ''}`.trim();
  if (verdict === 'inconclusive') return `It is inconclusive: ${rules.join(', ')}.`;
  if (verdict === 'skipped') return findings[0]?.message ?? 'It was skipped.';
  if (cost === null) return 'Its cost was not measured: the trace check did not run.';
  if (!isTraced(contender) && valueIn(contender, 'shadow.filterOps') === 0)
    return 'No pixel reads a map under it, and the truth check did not run to show that it has shadows.';
  return qualityObjection(contender, all) ?? (isCache(contender) ? cacheObjection({ ...contender, cost }, all) : null);
}

import { formatAmount } from '../../model/format-amount.ts';
import type { TopologyKind } from '../../model/plan.ts';
import type { Quantity } from '../../model/quantity.ts';
import type { CaseReport } from '../../model/report.ts';
import { clearlyCheaper, MIN_REUSE } from './cost.ts';

export interface Contender extends Pick<CaseReport, 'topology' | 'kind' | 'verdict' | 'numbers' | 'findings'> {
  cost: Quantity | null;
}

export interface Decision {
  winner: Contender | null;
  reason: string;
  /** For each contender, in their order. */
  reasons: string[];
}

type Costed = Contender & { cost: Quantity };

const SIMPLEST_FIRST: TopologyKind[] = [
  'as-authored',
  'single',
  'sun',
  'csm',
  'tile',
  'clipmap',
  'cascade-atlas',
  'custom',
];
export const CACHE_KINDS: TopologyKind[] = ['clipmap', 'cascade-atlas'];
export const STOCK_RIVALS: TopologyKind[] = ['single', 'csm', 'tile'];

const costText = ({ cost }: Costed): string => formatAmount(cost.value, cost.unit);
const reuseOf = ({ numbers }: Contender): number | null => numbers['cache.reuse']?.value ?? null;

const isCache = (contender: Contender): boolean =>
  CACHE_KINDS.includes(contender.kind) || (contender.kind === 'custom' && reuseOf(contender) !== null);

/** A cache must earn its complexity: by measured reuse, against one map, CSM and Tile on the same scene. */
function cacheObjection(cache: Costed, all: Contender[]): string | null {
  const absent = STOCK_RIVALS.filter((kind) => !all.some((rival) => rival.kind === kind));
  if (absent.length > 0) return `A cache must first be compared with ${absent.join(', ')}.`;
  const reuse = reuseOf(cache);
  if (reuse === null) return 'Its reuse was not measured, and only reuse justifies a cache.';
  if (reuse < MIN_REUSE)
    return `It reuses only ${formatAmount(reuse, 'ratio')} of its texels, which does not justify a cache.`;
  const beaten = ({ verdict, cost }: Contender): boolean =>
    verdict === 'fail' || verdict === 'skipped' || (cost !== null && clearlyCheaper(cache.cost, cost));
  const unbeaten = all.find((rival) => STOCK_RIVALS.includes(rival.kind) && !beaten(rival));
  return unbeaten ? `A cache must clearly beat ${unbeaten.topology}, and it does not.` : null;
}

function objectionTo(contender: Contender, all: Contender[]): string | null {
  const { verdict, findings, cost } = contender;
  const rules = [...new Set(findings.filter((finding) => finding.verdict === verdict).map(({ rule }) => rule))].join(
    ', ',
  );
  if (verdict === 'fail') return `It fails ${rules}.`;
  if (verdict === 'inconclusive') return `It is inconclusive: ${rules}.`;
  if (verdict === 'skipped') return findings[0]?.message ?? 'It was skipped.';
  if (cost === null) return 'Its cost was not measured: the trace check did not run.';
  return isCache(contender) ? cacheObjection({ ...contender, cost }, all) : null;
}

const bytesOf = ({ numbers }: Contender): number => numbers['shadow.bytes']?.value ?? 0;
const simplerFirst = (a: Contender, b: Contender): number =>
  SIMPLEST_FIRST.indexOf(a.kind) - SIMPLEST_FIRST.indexOf(b.kind) || bytesOf(a) - bytesOf(b);

/** The cheapest contender that passes its gates; of those that no other clearly beats, the simplest. */
export function decide(contenders: Contender[]): Decision {
  const objections = contenders.map((contender) => objectionTo(contender, contenders));
  const eligible = contenders.filter((_, index) => objections[index] === null) as Costed[];
  const tied = eligible.filter(({ cost }) => !eligible.some((other) => clearlyCheaper(other.cost, cost)));
  const [winner] = tied.toSorted(simplerFirst);
  if (!winner) {
    const passing = contenders.some(({ verdict }) => verdict === 'pass');
    const reason = passing
      ? 'None of the topologies that pass the gates can be recommended.'
      : 'No topology passes the gates.';
    return { winner: null, reason, reasons: objections as string[] };
  }

  const merit = tied.length > 1 ? 'is the simplest of those that no other clearly beats' : 'is the cheapest that does';
  const reuse = isCache(winner)
    ? ` It reuses ${formatAmount(reuseOf(winner), 'ratio')} of its texels, and beats one map, CSM and Tile.`
    : '';
  const reason = `${winner.topology} passes the gates and, at ${costText(winner)}, ${merit}.${reuse}`;
  const reasonFor = (contender: Costed): string => {
    if (contender === winner) return 'Recommended.';
    const cheaper = [winner, ...eligible].find(({ cost }) => clearlyCheaper(cost, contender.cost));
    if (!cheaper) return `It is not clearly cheaper than ${winner.topology}, which is simpler.`;
    return `It costs ${costText(contender)}, against ${costText(cheaper)} for ${cheaper.topology}.`;
  };
  return {
    winner,
    reason,
    reasons: contenders.map((contender, index) => objections[index] ?? reasonFor(contender as Costed)),
  };
}

import { TOPOLOGY_KINDS } from '../../model/config/plan.ts';
import { formatAmount, roughly } from '../../model/result/format-amount.ts';
import { type Contender, type Costed, isCache, isTraced, STOCK_RIVALS, valueIn } from './contender.ts';
import { cheaperOnSomeGpu, clearlyCheaper } from './cost.ts';
import { objectionTo } from './objections.ts';

export interface Decision {
  winner: Contender | null;
  reason: string;
  /** For each contender, in their order. */
  reasons: string[];
}

const costText = ({ cost }: Costed): string => formatAmount(roughly(cost.value), cost.unit);
const namesOf = (some: Contender[]): string => some.map(({ topology }) => topology).join(', ');
const bytesOf = (contender: Contender): number => valueIn(contender, 'shadow.bytes') ?? 0;

const simplerFirst = (a: Contender, b: Contender): number =>
  Number(isCache(a)) - Number(isCache(b)) ||
  TOPOLOGY_KINDS.indexOf(a.kind) - TOPOLOGY_KINDS.indexOf(b.kind) ||
  bytesOf(a) - bytesOf(b);

function whyNone(contenders: Contender[]): string {
  const having = (wanted: Contender['verdict']): Contender[] => contenders.filter(({ verdict }) => verdict === wanted);
  if (having('inconclusive').length > 0)
    return `None can be recommended while these are inconclusive: ${namesOf(having('inconclusive'))}.`;
  if (having('pass').length > 0) return 'None of the topologies that pass the gates can be recommended.';
  const wasAnyMeasured = contenders.some(({ numbers }) =>
    Object.values(numbers).some(({ label }) => label === 'Measured'),
  );
  return wasAnyMeasured ? 'No topology passes the gates.' : 'No topology could be measured.';
}

function cacheMerits(cache: Contender, all: Contender[]): string[] {
  const stock = all.filter(({ kind }) => STOCK_RIVALS.includes(kind));
  const out = stock.filter(({ verdict }) => verdict === 'fail' || verdict === 'skipped');
  const beaten = stock.filter((rival) => !out.includes(rival));
  return [
    `It reuses ${formatAmount(valueIn(cache, 'cache.reuse'), 'ratio')} of its cached texels.`,
    ...(beaten.length > 0 ? [`It is clearly cheaper than ${namesOf(beaten)}.`] : []),
    ...(out.length > 0 ? [`These fail a gate or cannot run: ${namesOf(out)}.`] : []),
  ];
}

/** What more evidence could change. */
function doubtsAbout(winner: Costed, all: Contender[]): string[] {
  const isUnsettled = ({ verdict, cost }: Contender): boolean =>
    cost !== null &&
    clearlyCheaper({ ...cost, interval: undefined }, { ...winner.cost, interval: undefined }) &&
    (verdict === 'inconclusive' || (verdict === 'pass' && !clearlyCheaper(cost, winner.cost)));
  const unsettled = all.filter(isUnsettled);
  const gpuDependent = all.filter(
    ({ verdict, cost }) =>
      verdict === 'pass' && cost && !clearlyCheaper(cost, winner.cost) && cheaperOnSomeGpu(cost, winner.cost),
  );
  return [
    ...(isTraced(winner) ? [] : ['Its quality is unknown: the truth check did not run.']),
    ...(unsettled.length > 0 ? [`These cost less, and more evidence could favour them: ${namesOf(unsettled)}.`] : []),
    ...(gpuDependent.length > 0
      ? [`Whether these are faster depends on the GPU, which --adapter hardware can tell: ${namesOf(gpuDependent)}.`]
      : []),
  ];
}

/** The cheapest contender that passes its gates; of those that no other clearly beats, the simplest. */
export function decide(contenders: Contender[]): Decision {
  const objections = contenders.map((contender) => objectionTo(contender, contenders));
  const eligible = contenders.filter((_, index) => objections[index] === null) as Costed[];
  const tied = eligible.filter(({ cost }) => !eligible.some((other) => clearlyCheaper(other.cost, cost)));
  const [winner] = tied.toSorted(simplerFirst);
  if (!winner) return { winner: null, reason: whyNone(contenders), reasons: objections as string[] };

  const merit = tied.length > 1 ? 'is the simplest of those that no other clearly beats' : 'is the cheapest that does';
  const sentences = [
    `${winner.topology} passes the gates and, at ${costText(winner)}, ${merit}.`,
    ...(isCache(winner) ? cacheMerits(winner, contenders) : []),
    ...doubtsAbout(winner, contenders),
  ];
  const reasonFor = (contender: Costed): string => {
    if (contender === winner) return 'Recommended.';
    const cheaper = [winner, ...eligible].find(({ cost }) => clearlyCheaper(cost, contender.cost));
    if (!cheaper) return `It is not clearly cheaper than ${winner.topology}, which is simpler.`;
    return `It costs ${costText(contender)}, against ${costText(cheaper)} for ${cheaper.topology}.`;
  };
  return {
    winner,
    reason: sentences.join(' '),
    reasons: contenders.map((contender, index) => objections[index] ?? reasonFor(contender as Costed)),
  };
}

import type { Candidate } from '../../model/comparison.ts';
import { formatAmount } from '../../model/format-amount.ts';
import type { CaseReport } from '../../model/report.ts';
import { TIE_MS } from './cost.ts';

type Bottleneck = Candidate['bottleneck'];
type Kind = Bottleneck['kind'];

const REMEDIES: Record<Kind, string> = {
  update: 'Draw less into the maps: fewer views, fewer or instanced casters, less overdraw, or fewer refreshes.',
  receiver: 'Use a cheaper filter, or fewer maps for each pixel. Updating the maps less often will not help.',
  binding: 'Pack the maps into one array or atlas, or use fewer of them.',
  memory: 'Use smaller or fewer maps, or targets with no colour attachment.',
  traversal: 'Give the scene a spatial structure, so that each shadow view visits fewer objects.',
  unknown: 'Run the trace and resources checks.',
};

interface Load {
  kind: Kind;
  title: string;
  value: number | null;
}

const bottleneck = (kind: Kind, evidence: string): Bottleneck => ({ kind, evidence, remedy: REMEDIES[kind] });

function heaviest(loads: Load[], unit: string, floor: number): Bottleneck | null {
  const known = loads
    .filter((load): load is Load & { value: number } => load.value !== null)
    .sort((a, b) => b.value - a.value);
  if (known.length === 0 || known[0].value < floor) return null;
  return bottleneck(known[0].kind, known.map(({ title, value }) => `${title} ${formatAmount(value, unit)}`).join('; '));
}

/** What limits a case: a resource gate that it breaks, else its longest stage, else the larger count of texel work. */
export function bottleneckOf({
  numbers,
  budgets,
  environment,
}: Pick<CaseReport, 'numbers' | 'budgets' | 'environment'>): Bottleneck {
  const broken = budgets.find(
    ({ verdict, metric, unit }) => verdict === 'fail' && (metric.startsWith('bind.') || unit === 'bytes'),
  );
  if (broken) {
    const { metric, value, limit, unit } = broken;
    return bottleneck(
      unit === 'bytes' ? 'memory' : 'binding',
      `${metric} is ${formatAmount(value, unit)}, against a limit of ${formatAmount(limit, unit)}`,
    );
  }

  const value = (metric: string): number | null => numbers[metric]?.value ?? null;
  const stages: Load[] = [
    { kind: 'traversal', title: 'CPU traversal', value: value('shadow.cpu.traversal.p50') },
    { kind: 'update', title: 'CPU encoding', value: value('shadow.cpu.encode.p50') },
  ];
  const [frameGpu, shadowGpu] = [value('frame.gpu.p50'), value('shadow.gpu.p50')];
  if (environment?.adapter.type === 'hardware' && frameGpu !== null && shadowGpu !== null) {
    stages.push(
      { kind: 'update', title: 'GPU shadow passes', value: shadowGpu },
      { kind: 'receiver', title: 'GPU passes that shade receivers', value: frameGpu - shadowGpu },
    );
  }
  const texelWork: Load[] = [
    { kind: 'update', title: 'fragments drawn into maps', value: value('shadow.fragments') },
    { kind: 'receiver', title: 'reads of maps', value: value('shadow.filterOps') },
  ];
  return (
    heaviest(stages, 'ms', TIE_MS) ??
    heaviest(texelWork, 'count', 1) ??
    bottleneck('unknown', 'no workload was measured')
  );
}

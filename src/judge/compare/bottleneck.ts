import type { Candidate } from '../../model/result/comparison.ts';
import { formatAmount, roughly } from '../../model/result/format-amount.ts';
import type { CaseReport } from '../../model/result/report.ts';
import { TIE_MS } from './cost.ts';

type Bottleneck = Candidate['bottleneck'];
type Kind = Bottleneck['kind'];
type Judged = Pick<CaseReport, 'numbers' | 'budgets' | 'environment'> & Partial<Pick<CaseReport, 'kind'>>;

const REMEDIES: Record<Kind, string> = {
  update: 'Draw less into the maps: fewer views, fewer or instanced casters, less overdraw, or fewer refreshes.',
  receiver: 'Use a cheaper filter, or fewer maps for each pixel. Updating the maps less often will not help.',
  binding: 'Pack the maps into one array or atlas, or use fewer of them.',
  memory: 'Use smaller or fewer maps, or targets with no colour attachment.',
  traversal: 'Give the scene a spatial structure, so that each shadow view visits fewer objects.',
  unknown: 'It takes a trace of the scene to find one.',
};

/** The clipmap has a spatial structure already: what it spends is the search for changes. */
const CLIPMAP_TRAVERSAL =
  "Mark still subtrees with `hint(object, 'static')`, so that they are not searched for changes.";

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
  return bottleneck(
    known[0].kind,
    known.map(({ title, value }) => `${title} ${formatAmount(roughly(value), unit)}`).join('; '),
  );
}

/** What limits a case: a broken resource gate, else the longest stage on its slower processor, else the larger texel work. */
function limitOf({ numbers, budgets, environment }: Judged): Bottleneck {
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

  /** The sum of the metrics; null if any is unknown. */
  const total = (...metrics: string[]): number | null => {
    const values = metrics.map((metric) => numbers[metric]?.value ?? null);
    return values.every((value) => value !== null) ? values.reduce((a, b) => a + b) : null;
  };
  const onCpu: Load[] = [
    { kind: 'traversal', title: 'CPU traversal', value: total('shadow.cpu.traversal.mean') },
    { kind: 'update', title: 'CPU encoding', value: total('shadow.cpu.encode.mean', 'contact.cpu.mean') },
  ];
  const onGpu: Load[] = [
    { kind: 'update', title: 'GPU shadow passes', value: total('shadow.gpu.mean', 'contact.gpu.mean') },
    { kind: 'receiver', title: 'GPU passes that shade receivers', value: total('receiver.gpu.mean') },
  ];
  const texelWork: Load[] = [
    { kind: 'update', title: 'fragments drawn into maps', value: total('shadow.fragments') },
    { kind: 'receiver', title: 'reads of maps', value: total('shadow.filterOps') },
  ];
  // The processors overlap, so no saving on the faster one shortens the frame.
  const [cpuMs, gpuMs] = [total('frame.cpu.mean'), total('frame.gpu.mean')];
  const hasGpuTime = environment?.adapter.type === 'hardware' && cpuMs !== null && gpuMs !== null;
  const [slower, faster] = !hasGpuTime ? [onCpu, []] : gpuMs > cpuMs ? [onGpu, onCpu] : [onCpu, onGpu];
  return (
    heaviest(slower, 'ms', TIE_MS) ??
    heaviest(faster, 'ms', TIE_MS) ??
    heaviest(texelWork, 'count', 1) ??
    bottleneck('unknown', 'no workload was measured')
  );
}

export function bottleneckOf(judged: Judged): Bottleneck {
  const limit = limitOf(judged);
  return judged.kind === 'clipmap' && limit.kind === 'traversal' ? { ...limit, remedy: CLIPMAP_TRAVERSAL } : limit;
}

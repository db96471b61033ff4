import {
  type LifecyclePart,
  LOOPS,
  type Loop,
  lifecyclePartSchema,
  type Survivors,
} from '../../model/evidence/lifecycle.ts';
import type { Diagnosis, Finding } from '../../model/result/finding.ts';
import { formatAmount, formatNumber } from '../../model/result/format-amount.ts';
import { measuredQuantity, type Quantities } from '../../model/result/quantity.ts';
import { threshold } from '../../model/thresholds.ts';
import type { Check, CheckContext, CheckResult, MetricInfo } from '../check.ts';

const SOURCE = 'textures and buffers created and not destroyed, seen at the WebGPU API';

const LAP_NAMES: Record<Loop, string> = {
  trace: 'run of the trace',
  resize: 'resize',
  recreate: 'dispose and rebuild',
  minutes: 'minute',
};

const HINTS: Record<Survivors['sort'], string> = {
  'shadow map':
    'Call dispose() on each light, and on its shadow node, as it leaves the scene; or keep one light and change it.',
  texture: 'Call dispose() on each texture, render target and pass that is replaced, or resize the one that you have.',
  buffer:
    'Call dispose() on each geometry and instanced mesh that is replaced, or write into the attributes that you have.',
  'uniform buffer': 'Call dispose() on each material that is replaced, or change the one that you have.',
};
const STOCK_HINTS = {
  uniforms:
    'three keeps the uniforms of every mesh that it has drawn with a material. Reuse meshes and lights where you can.',
  'own-mesh': "It belongs to a mesh that three makes for itself, such as a scene's background. Reuse the scene.",
  csm: 'CSMShadowNode.dispose() keeps its maps. Dispose each entry of its _shadowNodes first.',
  geometry:
    'The geometry was disposed, but this three frees only the attributes that its first pass used. Reuse geometries, or upgrade.',
};
const LEAST_WARNED_BYTES = threshold('lifecycle.leastWarned');

const metricOf = (loop: Loop): string =>
  loop === 'trace' || loop === 'minutes' ? 'lifecycle.traceGrowth' : 'lifecycle.cycleGrowth';

function diagnose({ loop, framesPerLap }: LifecyclePart['loops'][number], survivors: Survivors): Diagnosis {
  const { sort, example, owner, place, stockDefect, countPerLap, bytesPerLap } = survivors;
  const lap = loop === 'trace' ? `${framesPerLap} frames` : LAP_NAMES[loop];
  const maker = [owner && `for ${owner}`, place && `from ${place}`].filter(Boolean).join(', ');
  const amount = `${formatNumber(countPerLap)} more ${sort} allocation${countPerLap === 1 ? '' : 's'} (${formatAmount(bytesPerLap, 'bytes')})`;
  return {
    rule: `lifecycle/${loop}`,
    kind: 'leak',
    message: `Every ${lap} leave${loop === 'trace' ? '' : 's'} ${amount} alive, such as ${example}${maker && `, made ${maker}`}.`,
    hint: stockDefect ? STOCK_HINTS[stockDefect] : HINTS[sort],
    [sort === 'shadow map' ? 'light' : 'object']: owner,
  };
}

function judge({ loops }: LifecyclePart, { waived, evidence: { plan } }: CheckContext): CheckResult {
  const numbers: Quantities = {};
  const diagnoses: Record<string, Diagnosis[]> = {};
  const findings: Finding[] = [];
  const notes: string[] = [];
  for (const result of loops) {
    const { loop, cutShort } = result;
    if (cutShort) {
      const extent = cutShort.seconds > 0 ? `looked for over only ${cutShort.seconds} s` : 'not looked for';
      notes.push(`Slow leaks were ${extent}. ${cutShort.reason}`);
      if (cutShort.seconds === 0) continue;
    }
    // The other loops render frames too, so what leaks with every frame shows in them all.
    const isRepeat = ({ sort }: Survivors): boolean =>
      loop !== 'trace' && loops[0].growing.some((each) => each.sort === sort && !each.stockDefect);
    const growing = result.growing.filter((each) => !isRepeat(each) && !waived(`lifecycle/${loop}`, [each.owner]));
    // What three itself keeps is beyond the scene's reach; CSM's maps too, unless the scene's own frames replace it.
    const isStock = ({ stockDefect }: Survivors): boolean =>
      stockDefect === 'csm' ? loop === 'recreate' : stockDefect !== undefined;
    const leaks = growing.filter((survivors) => !isStock(survivors)).sort((a, b) => b.bytesPerLap - a.bytesPerLap);
    const laps = loop === 'minutes' ? plan.frames / plan.target.refreshHz / 60 : 1;
    const bytes = Math.ceil(laps * leaks.reduce((sum, { bytesPerLap }) => sum + bytesPerLap, 0));
    numbers[metricOf(loop)] = measuredQuantity(bytes + (numbers[metricOf(loop)]?.value ?? 0), 'bytes', SOURCE);
    diagnoses[metricOf(loop)] = [
      ...(diagnoses[metricOf(loop)] ?? []),
      ...leaks.map((survivors) => diagnose(result, survivors)),
    ];
    findings.push(
      ...growing
        .filter((each) => isStock(each) && loop !== 'minutes' && each.bytesPerLap >= LEAST_WARNED_BYTES)
        .map((survivors): Finding => ({ ...diagnose(result, survivors), verdict: 'warn' })),
    );
  }
  return { numbers, diagnoses, findings, notes };
}

const growthMetric = (lap: string): MetricInfo => ({
  unit: 'bytes',
  description: `GPU memory left behind by each ${lap}, once it has failed to level off.`,
  gate: { max: 0, why: 'memory that never levels off ends in a lost device' },
});

export const lifecycleCheck: Check<LifecyclePart> = {
  id: 'lifecycle',
  description:
    'Requires GPU textures and buffers to level off over the trace, over resizes, over rebuilds and over minutes.',
  schema: lifecyclePartSchema,
  metrics: {
    [metricOf('trace')]: growthMetric(LAP_NAMES.trace),
    [metricOf('resize')]: growthMetric('resize, plus each dispose and rebuild of a scene that has dispose()'),
  },
  rules: Object.fromEntries(
    LOOPS.map((loop) => [
      `lifecycle/${loop}`,
      { kind: 'leak', description: `GPU memory grows with each ${LAP_NAMES[loop]}.` },
    ]),
  ),
  judge,
};

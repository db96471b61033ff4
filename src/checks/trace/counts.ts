import { orUse, type RanOn } from '../../model/config/renderers.ts';
import type { Total, TracePart } from '../../model/evidence/trace.ts';
import { COUNT_NAMES, type CountName, SCOPES, type Scope } from '../../model/evidence/workload.ts';
import type { Diagnosis } from '../../model/result/finding.ts';
import { formatNumber } from '../../model/result/format-amount.ts';
import {
  derivedQuantity,
  measuredQuantity,
  type Quantities,
  type Quantity,
  unavailableQuantity,
} from '../../model/result/quantity.ts';
import type { CheckResult, MetricInfo } from '../check.ts';

const COUNTS: Record<CountName, [unit: string, what: string]> = {
  calls: ['calls', 'Calls of `renderer.render()`'],
  views: ['views', 'Maps, layers or atlas cells drawn'],
  passes: ['passes', 'Render passes'],
  clears: ['passes', 'Passes that clear an attachment'],
  blurPasses: ['passes', "Passes with no depth attachment, such as VSM's blurs,"],
  draws: ['draws', 'Draws, those in bundles included,'],
  bundles: ['bundles', 'Render bundles executed'],
  indirectDraws: ['draws', 'Indirect draws'],
  instancedDraws: ['draws', 'Draws of several instances'],
  alphaDraws: ['draws', 'Draws whose shader can discard'],
  triangles: ['triangles', 'Triangles of all instances'],
  alphaTriangles: ['triangles', 'Triangles whose shader can discard'],
  vertices: ['vertices', 'Vertices or indices of all instances'],
};

const BASIC = ['passes', 'draws', 'triangles'] as const;
const REPORTED: Record<Scope, readonly CountName[]> = { shadow: COUNT_NAMES, contact: BASIC, frame: BASIC };
const PURPOSES: Record<Scope, string> = { shadow: 'for shadows', contact: 'for contact shadows', frame: 'in all' };
const NEED_DRAW_SIZES: CountName[] = ['instancedDraws', 'triangles', 'alphaTriangles', 'vertices'];

const unitOf = (name: CountName): string => `${COUNTS[name][0]}/frame`;

export const countMetrics: Record<string, MetricInfo> = {
  ...Object.fromEntries(
    SCOPES.flatMap((scope) =>
      REPORTED[scope].flatMap((name) => {
        const what = `${COUNTS[name][1]} ${PURPOSES[scope]}`;
        return [
          [`${scope}.${name}.mean`, { unit: unitOf(name), description: `${what}: the mean frame.` }],
          [`${scope}.${name}.max`, { unit: unitOf(name), description: `${what}: the worst frame.` }],
        ];
      }),
    ),
  ),
  'shadow.vertexInvocations': {
    unit: 'invocations/frame',
    description: 'The most vertex shader runs that the mean frame can take.',
  },
};

/** The mean and the worst frame of one count, for a scope or for one of its views. */
export function countQuantities(
  part: TracePart,
  scope: Scope,
  name: CountName,
  total: Total,
): { mean: Quantity; max: Quantity } {
  const quantity = (value: number, frames: number): Quantity => {
    const source = `counted at the WebGPU API over ${frames} frames`;
    return NEED_DRAW_SIZES.includes(name) && part.unreadDraws[scope] > 0
      ? unavailableQuantity(unitOf(name), source, 'an indirect draw keeps its size in a buffer that cannot be copied')
      : measuredQuantity(value, unitOf(name), source);
  };
  return {
    mean: quantity(total.sum / part.summedFrames, part.summedFrames),
    max: quantity(total.max, part.rounds[0].elapsed.length),
  };
}

function vertexInvocations({ value: vertices, reason = '' }: Quantity): Quantity {
  const source = "an upper bound, since WebGPU does not show the vertex cache's hits";
  return vertices === null
    ? unavailableQuantity('invocations/frame', source, reason)
    : derivedQuantity(vertices, 'invocations/frame', source, 'vertices', { vertices });
}

const NAMED_LIGHTS = 4;

const REMEDIES = {
  passes: 'Use fewer cascades or shadow-casting lights, or stop updating maps whose casters stand still.',
  draws: 'Merge or instance casters, turn `castShadow` off on small ones, or shorten the shadow distance.',
  triangles: 'Give heavy casters a coarser shadow proxy, or shorten the shadow distance.',
};

function diagnose(part: TracePart, name: keyof typeof REMEDIES, statistic: 'sum' | 'max', ranOn: RanOn): Diagnosis[] {
  const byLight = new Map<string | undefined, number>();
  for (const { role, light, totals } of part.views)
    if (role === 'shadow') byLight.set(light, (byLight.get(light) ?? 0) + totals[name][statistic]);
  const shares = [...byLight].sort((a, b) => b[1] - a[1]);
  if (shares.length === 0) return [];
  const { sum, max, worstFrame } = part.totals.shadow[name];
  const whole = `Shadows take ${formatNumber(sum / part.summedFrames)} ${name} a frame, and ${formatNumber(max)} in the worst.`;
  const frames = statistic === 'sum' ? part.summedFrames : 1;
  const most = shares
    .slice(0, NAMED_LIGHTS)
    .map(([light, count]) => `${light ?? 'no one light'} (${formatNumber(count / frames)})`);
  const message = `${whole} By light${statistic === 'max' ? ', at most' : ''}: ${most.join(', ')}${shares.length > NAMED_LIGHTS ? ', …' : '.'}`;
  const hint = REMEDIES[name] + orUse(ranOn, 'cache the casters that stand still', ['clipmap']);
  return [{ rule: 'trace/workload', kind: 'budget', message, hint, light: shares[0][0], frame: worstFrame }];
}

export function judgeCounts(part: TracePart, ranOn: RanOn): Required<Pick<CheckResult, 'numbers' | 'diagnoses'>> {
  const numbers: Quantities = {};
  for (const scope of SCOPES) {
    for (const name of REPORTED[scope]) {
      const { mean, max } = countQuantities(part, scope, name, part.totals[scope][name]);
      numbers[`${scope}.${name}.mean`] = mean;
      numbers[`${scope}.${name}.max`] = max;
    }
  }
  numbers['shadow.vertexInvocations'] = vertexInvocations(numbers['shadow.vertices.mean']);
  const diagnoses = BASIC.flatMap((name) => [
    [`shadow.${name}.mean`, diagnose(part, name, 'sum', ranOn)],
    [`shadow.${name}.max`, diagnose(part, name, 'max', ranOn)],
  ]);
  return { numbers, diagnoses: Object.fromEntries(diagnoses) };
}

import { authored } from '../../model/config/helpers.ts';
import type { PlannedCase } from '../../model/evidence/manifest.ts';
import { ENDED_AT_A_FAULT } from '../../model/evidence/truth.ts';
import type { Comparison } from '../../model/result/comparison.ts';
import { COMPARISON_METRICS } from '../../model/result/comparison-columns.ts';
import type { CaseReport } from '../../model/result/report.ts';
import { bottleneckOf } from './bottleneck.ts';
import { COST_METRIC, costsOf } from './cost.ts';
import { decide } from './decide.ts';
import { lampsLeftOut } from './lamps.ts';
import { topologyCode } from './topology-code.ts';

/** JSON, which a config of any syntax accepts. A topology that the config already defines is only named. */
function configToPaste({ plan: { scene, topology, topologyPlan }, source, inherited = {} }: PlannedCase): string {
  const { filter, light, radius, mapSize } = inherited;
  const labelled = (value?: number) => (value === undefined ? undefined : authored(value));
  const settings = { filter, light, radius: labelled(radius), mapSize: labelled(mapSize) };
  const topologies =
    (filter ?? light ?? radius ?? mapSize) === undefined
      ? undefined
      : { [topology]: { kind: topologyPlan.kind, ...settings } };
  return JSON.stringify({ scenes: { [scene]: { source, topologies: [topology] } }, topologies }, null, 2);
}

function compareScene(planned: PlannedCase[], cases: CaseReport[]): Comparison {
  const costs = costsOf(cases);
  const contenders = cases.map((judged, index) => ({ ...judged, cost: costs[index] }));
  const { winner, reason, reasons } = decide(contenders);
  const candidates = contenders.map((contender, index) => {
    const { id, topology, kind, verdict, numbers, cost } = contender;
    const columns = COMPARISON_METRICS.flatMap((metric) => (numbers[metric] ? [[metric, numbers[metric]]] : []));
    const shown = Object.fromEntries(cost ? [...columns, [COST_METRIC, cost]] : columns);
    return {
      case: id,
      topology,
      kind,
      verdict,
      numbers: shown,
      bottleneck: bottleneckOf(contender),
      reason: reasons[index],
    };
  });
  const rivals = planned.filter(({ plan }) => plan.scene === cases[0].scene);
  const endedEarly = cases.some(({ notes }) => notes.includes(ENDED_AT_A_FAULT));
  const chosen = rivals.find(({ plan }) => plan.topology === winner?.topology);
  return {
    scene: cases[0].scene,
    source: rivals[0].source,
    provenance: cases.find(({ provenance }) => provenance)?.provenance ?? null,
    candidates,
    costMetric: COST_METRIC,
    recommended: winner?.topology ?? null,
    reason: [reason, ...lampsLeftOut(cases), ...(endedEarly ? [ENDED_AT_A_FAULT] : [])].join(' '),
    config: chosen ? configToPaste(chosen) : null,
    code:
      chosen && winner
        ? topologyCode(chosen.plan.topologyPlan, winner.numbers, cases[rivals.indexOf(chosen)].environment)
        : undefined,
  };
}

/** One comparison for each scene. */
export function compareScenes(planned: PlannedCase[], cases: CaseReport[]): Comparison[] {
  const scenes = [...new Set(cases.map(({ scene }) => scene))];
  return scenes.map((scene) =>
    compareScene(
      planned,
      cases.filter((judged) => judged.scene === scene),
    ),
  );
}

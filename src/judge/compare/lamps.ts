import type { Waiver } from '../../model/config/gates.ts';
import type { CaseEvidence } from '../../model/evidence/case.ts';
import { FAULT_KINDS, truthPartSchema } from '../../model/evidence/truth.ts';
import type { CaseReport } from '../../model/result/report.ts';

const WHY = 'no topology of the sun can mend a lamp';

/** A lamp's faults would fail every rival alike. Only `cascade-atlas` sets lamps up, and so answers for them. */
export function lampWaivers({ plan, parts }: CaseEvidence): Waiver[] {
  const lights = truthPartSchema.safeParse(parts.truth).data?.samples.flatMap(({ lights }) => lights) ?? [];
  const lamps = new Set(lights.filter(({ type }) => type !== 'directional').map(({ name }) => name));
  if (lamps.size === 0 || plan.topologyPlan.kind === 'cascade-atlas') return [];
  const rules = [...FAULT_KINDS.map((kind) => `truth/${kind}`), 'shimmer/crawl'];
  return rules.map((rule) => ({ rule, objects: [...lamps], why: WHY }));
}

/** A sentence on what those waivers left out, if anything. */
export function lampsLeftOut(cases: Pick<CaseReport, 'findings'>[]): string[] {
  const waived = cases.flatMap(({ findings }) => findings).filter(({ message }) => message.endsWith(WHY));
  const lamps = [...new Set(waived.map(({ light }) => light))].join(', ');
  return lamps ? [`The faults of ${lamps} are left out, since ${WHY}: \`run\` shows them.`] : [];
}

import { groupBy } from '../../model/collections.ts';
import { RENDERER_NAMES, rendererOf } from '../../model/config/renderers.ts';
import { hasContactShadows } from '../../model/evidence/case.ts';
import { type RulesEvidence, rulesEvidenceSchema } from '../../model/evidence/rules.ts';
import type { Finding } from '../../model/result/finding.ts';
import type { Check, CheckContext } from '../check.ts';
import { RULES } from './registry.ts';
import type { Facts, Rule } from './rule.ts';

const holdsOn = ({ renderers, from = 0, until = Infinity }: Rule, { rendererKind, revision }: Facts): boolean =>
  renderers.includes(rendererKind) && from <= revision && revision <= until;

function scopeOf({ renderers, from, until }: Rule): string {
  const names = new Set(renderers.map((kind) => RENDERER_NAMES[kind === 'webgl' ? kind : 'webgpu']));
  const parts = [names.size === 1 && [...names][0], from && `from r${from}`, until && `up to r${until}`].filter(
    Boolean,
  );
  return parts.length > 0 ? ` (${parts.join(', ')})` : '';
}

/** Meshes with the same warning share one. */
function grouped(findings: Finding[]): Finding[] {
  const groups = groupBy(findings, (own) => (own.verdict === 'warn' && !own.light ? own.message : own));
  return [...groups.values()].map(([first, ...rest]) =>
    rest.length > 0 ? { ...first, others: rest.flatMap(({ object }) => object ?? []) } : first,
  );
}

/** A trap shows at many moments. It is reported once for each light or mesh: where it first fails, else first warns. */
function findingsOf(rule: Rule, facts: Facts, { waived }: CheckContext): Finding[] {
  const id = `rules/${rule.id}`;
  const bySubject = new Map<string | undefined, Finding>();
  for (const { groups = [], ...fault } of rule.find(facts)) {
    if (waived(id, [fault.light, fault.object, fault.receiver, ...groups])) continue;
    const subject = fault.light ?? fault.object;
    const known = bySubject.get(subject);
    if (known && (known.verdict === 'fail' || fault.verdict === 'warn')) continue;
    bySubject.set(subject, { rule: id, kind: rule.kind ?? 'setup', ...fault });
  }
  return grouped([...bySubject.values()]);
}

export const rulesCheck: Check<RulesEvidence> = {
  id: 'rules',
  description:
    "Reads the live scene for the known traps of three's shadows, each on the renderers and revisions where it holds.",
  schema: rulesEvidenceSchema,
  metrics: {},
  rules: Object.fromEntries(
    RULES.map((rule) => [
      `rules/${rule.id}`,
      { kind: rule.kind ?? 'setup', description: rule.description + scopeOf(rule) },
    ]),
  ),
  judge(part, context) {
    const { environment, plan, problems } = context.evidence;
    const revision = Number.parseInt(environment?.three ?? '', 10);
    const hasValidationErrors = problems.some(({ kind }) => kind === 'validation');
    const facts = {
      ...part,
      revision,
      rendererKind: rendererOf(environment ?? {}),
      hasValidationErrors,
      topology: plan.topologyPlan.kind,
    };
    const applicable = RULES.filter((rule) => holdsOn(rule, facts));
    const findings = applicable.flatMap((rule) => findingsOf(rule, facts, context));
    // A product viewer often keeps a lamp that draws no map, so nothing about that lamp can break its picture.
    const needsNoMap = !part.renderer.shadowsEnabled && hasContactShadows(context.evidence);
    return { findings: needsNoMap ? findings.map((finding) => ({ ...finding, verdict: 'warn' })) : findings };
  },
};

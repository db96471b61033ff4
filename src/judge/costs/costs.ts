import { sum } from 'simple-statistics';
import type { z } from 'zod';
import type { CaseEvidence } from '../../model/evidence/case.ts';
import { resourcesPartSchema } from '../../model/evidence/resources.ts';
import { rulesEvidenceSchema } from '../../model/evidence/rules.ts';
import { type CasterWork, tracePartSchema } from '../../model/evidence/trace.ts';
import { truthPartSchema } from '../../model/evidence/truth.ts';
import type { CostRow, Costs } from '../../model/result/costs.ts';
import type { TraceDetails } from '../../model/result/details/trace.ts';
import { measuredQuantity, type Quantities, type Quantity, unavailableQuantity } from '../../model/result/quantity.ts';
import { casterShadows, shadowOfLight, type VisibleShadow } from './visible-shadow.ts';
import { amountIn, winsOf } from './wins.ts';

const MOST_ROWS = 30;
const SAMPLED = 'counted at the graphics API in a few frames of the trace';
const TRACED = 'traced rays: the largest share of a judged picture';

const known = (value: number | null, unit: string, source: string, reason: string): Quantity =>
  value === null ? unavailableQuantity(unit, source, reason) : measuredQuantity(value, unit, source);

const shadowNumbers = (share: VisibleShadow | undefined): Quantities =>
  share === undefined ? {} : { visibleShadow: known(share, 'ratio', TRACED, 'no rays were traced for it') };

/** Unavailable if any of its parts is. */
const total = (parts: Quantity[]): Quantity =>
  parts.find(({ value }) => value === null) ?? { ...parts[0], value: sum(parts.map(({ value }) => value ?? 0)) };

function lightWork(views: TraceDetails['views']): Quantities {
  const of = (...names: string[]): Quantity =>
    total(views.flatMap(({ numbers }) => names.map((name) => numbers[name])));
  return views.length === 0
    ? {}
    : { draws: of('draws'), triangles: of('triangles'), cpu: of('traversal', 'encode'), gpu: of('gpu') };
}

/** By its larger share of the draws or the triangles. */
function costliestFirst(rows: CostRow[]): CostRow[] {
  const [draws, triangles] = ['draws', 'triangles'].map((name) => sum(rows.map((row) => amountIn(row, name))) || 1);
  const share = (row: CostRow): number =>
    Math.max(amountIn(row, 'draws') / draws, amountIn(row, 'triangles') / triangles);
  return rows.toSorted((a, b) => share(b) - share(a) || amountIn(b, 'bytes') - amountIn(a, 'bytes'));
}

/** Joins what the checks saw of each light and caster. Absent where neither work nor memory was measured. */
export function costsOf({ parts }: CaseEvidence, views: TraceDetails['views'] = []): Costs | undefined {
  const read = <Part>(schema: z.ZodType<Part>, part: unknown): Part | undefined => schema.safeParse(part).data;
  const [trace, resources] = [read(tracePartSchema, parts.trace), read(resourcesPartSchema, parts.resources)];
  if (!trace && !resources) return undefined;
  const truth = read(truthPartSchema, parts.truth);

  const targets = resources?.targets.filter(({ role }) => role === 'shadow') ?? [];
  const lights = [...new Set([...views, ...targets].flatMap(({ light }) => light ?? []))].map((name): CostRow => {
    const bytes = sum(targets.flatMap((target) => (target.light === name ? target.bytes : [])));
    const numbers = {
      ...lightWork(views.filter(({ light }) => light === name)),
      ...(resources && { bytes: measuredQuantity(bytes, 'bytes', 'textures written by its shadow passes') }),
      ...shadowNumbers(truth && shadowOfLight(truth, name)),
    };
    return { name, numbers };
  });

  const shadowOf = truth && casterShadows(truth);
  function rowsBy(namesOf: (caster: CasterWork) => string[]): CostRow[] {
    const members = new Map<string, CasterWork[]>();
    for (const caster of trace?.sample.casters ?? [])
      for (const name of new Set(namesOf(caster)))
        members
          .set(name, members.get(name) ?? [])
          .get(name)
          ?.push(caster);
    const rows = [...members].map(([name, own]): CostRow => {
      const triangles = own.map((caster) =>
        known(caster.triangles, 'triangles/frame', SAMPLED, 'it is drawn indirectly'),
      );
      const draws = measuredQuantity(sum(own.map((caster) => caster.draws)), 'draws/frame', SAMPLED);
      return { name, numbers: { draws, triangles: total(triangles), ...shadowNumbers(shadowOf?.(own)) } };
    });
    return costliestFirst(rows);
  }
  const all = {
    lights: costliestFirst(lights),
    casters: rowsBy(({ name }) => [name]),
    groups: rowsBy(({ groups }) => groups),
  };
  return {
    lights: all.lights,
    casters: all.casters.slice(0, MOST_ROWS),
    groups: all.groups.slice(0, MOST_ROWS),
    wins: winsOf(all, read(rulesEvidenceSchema, parts.rules)),
  };
}

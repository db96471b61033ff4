import { VISIBLE_ERROR } from '../checks/truth/metrics.ts';
import { formatAmount } from '../model/result/format-amount.ts';
import { derivedQuantity, type Quantities } from '../model/result/quantity.ts';
import type { Choice } from '../model/result/tuning.ts';
import { TUNING_METRICS } from '../model/result/tuning-rows.ts';
import { causesOf } from './score.ts';
import type { Alternative } from './search.ts';
import { faultsOf, type JudgedTrial, lightsOf } from './trial.ts';

/** The very numbers of the trial's own case, so that no page of a report shows others. */
export const figuresOf = ({ judged: { numbers } }: Pick<JudgedTrial, 'judged'>): Quantities =>
  Object.fromEntries(
    Object.keys(TUNING_METRICS).flatMap((metric) => (numbers[metric] ? [[metric, numbers[metric]]] : [])),
  );

/** An alternative was rendered in fewer views than the proof, so its figures are carried over by what it changes in those. */
export function figuresBeside({ factors, addedError }: Alternative, proof: JudgedTrial): Quantities {
  const source = 'that of the tuned settings, changed as this choice changes it in the views of the search';
  const scaled = Object.entries(figuresOf(proof)).map(([metric, { value, unit }]) => {
    const inputs = { tuned: value ?? 0, factor: factors[metric] ?? 1 };
    return [metric, derivedQuantity(inputs.tuned * inputs.factor, unit, source, 'tuned * factor', inputs)];
  });
  const inputs = { tuned: proof.judged.numbers[VISIBLE_ERROR]?.value ?? 0, added: addedError };
  const visible = Math.max(0, inputs.tuned + inputs.added);
  return {
    ...Object.fromEntries(scaled),
    [VISIBLE_ERROR]: derivedQuantity(visible, 'ratio', source, 'max(0, tuned + added)', inputs),
  };
}

/** The sun whose one map cannot be both wide and fine, if there is one. */
export function sunBeyondOneMap(trial: JudgedTrial): string | undefined {
  const failing = faultsOf(trial).filter(({ kind }) => kind === 'coarse' || kind === 'missing');
  return lightsOf(trial.samples).find(
    (light) =>
      light.type === 'directional' &&
      light.topology === 'single' &&
      failing.some((fault) => fault.light === light.name) &&
      ['coarse/texels', 'missing/sides'].includes(causesOf(light)[0]),
  )?.name;
}

function priceOf(before: JudgedTrial, after: JudgedTrial): string {
  const [was, is] = [before, after].map(({ judged }) => judged.numbers['shadow.bytes']?.value);
  if (!was || !is || was === is) return '';
  return ` The maps take ${formatAmount(is, 'bytes')}, ${is > was ? 'up' : 'down'} from ${formatAmount(was, 'bytes')}.`;
}

export function summaryOf(before: JudgedTrial, after: JudgedTrial, topologies: Choice[], tried: Set<string>): string {
  const rules = [...new Set(faultsOf(after).map(({ rule }) => rule))].join(', ');
  const [isChanged, didFail, price] = [after.changes.length > 0, faultsOf(before).length > 0, priceOf(before, after)];
  if (after.judged.verdict === 'inconclusive') return `Nothing is proven, because of ${rules}.`;
  if (!rules && isChanged)
    return `${didFail ? 'These settings pass every gate' : 'The scene passes, and so do these settings, which cost less or look better'}.${price}`;
  if (!rules && didFail)
    return 'The settings that the module already holds pass every gate. Call it before the first render.';
  if (!rules) return 'The scene passes, and no other settings would gain much, so it is left unchanged.';
  const rest = isChanged ? ` The changes below help with the rest.${price}` : '';
  if (topologies.length > 0)
    return `One map cannot be both this wide and this fine, so ${rules} needs another topology. These pass: ${topologies.map(({ name }) => name).join(', ')}.${rest}`;
  if (tried.size === 0) return `The findings of ${rules} name no setting to try: change the code that they name.`;
  return `The scene still fails ${rules}, so follow the hints of those findings. Tried without curing that: ${[...tried].join(', ')}.${rest}`;
}

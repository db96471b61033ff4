import { formatAmount } from '../model/result/format-amount.ts';
import type { Quantities } from '../model/result/quantity.ts';
import type { CaseReport } from '../model/result/report.ts';
import { TUNING_METRICS, type Tuning } from '../model/result/tuning.ts';
import { pasteText } from './module-text.ts';
import { errorOf, faultsOf, lightsOf, type Trial } from './trial.ts';

export function figuresOf(trial: Trial): Quantities {
  const { numbers } = trial.judged;
  const figures = Object.fromEntries(
    Object.keys(TUNING_METRICS).flatMap((metric) => (numbers[metric] ? [[metric, numbers[metric]]] : [])),
  );
  const error = figures['truth.errorRatio'];
  return Number.isNaN(errorOf(trial))
    ? figures
    : { ...figures, 'truth.errorRatio': { ...error, value: errorOf(trial) } };
}

/** The sun whose one map cannot be both wide and fine, if there is one. */
export function sunBeyondOneMap(trial: Trial): string | undefined {
  const failing = faultsOf(trial).filter(({ kind }) => kind === 'coarse' || kind === 'missing');
  return lightsOf(trial).find(
    ({ name, type, topology, faults }) =>
      type === 'directional' &&
      topology === 'single' &&
      failing.some(({ light }) => light === name) &&
      faults.some(({ cause }) => cause === 'coarse/texels' || cause === 'missing/sides'),
  )?.name;
}

function summaryOf(before: Trial, after: Trial, topologies: Tuning['topologies'], tried: string[]): string {
  const rules = [...new Set(faultsOf(after).map(({ rule }) => rule))].join(', ');
  const rest = after.changes.length > 0 ? ' The rest is tuned.' : '';
  if (after.judged.verdict === 'inconclusive') return `Nothing is proven, because of ${rules}.`;
  if (topologies.length > 0) {
    const passing = topologies.filter(({ verdict }) => verdict === 'pass').map(({ topology }) => topology);
    const others = passing.length > 0 ? `These pass: ${passing.join(', ')}.` : 'Neither cascades nor a clipmap passed.';
    return `No setting is enough: one map cannot be both this wide and this fine. ${others}${rest}`;
  }
  if (rules && tried.length > 0)
    return `No setting that was tried cures ${rules} without making something worse. Tried: ${tried.join(', ')}.${rest}`;
  if (rules) return `The findings of ${rules} name no setting to try: change the code that they name.`;
  if (after.changes.length === 0 && faultsOf(before).length > 0)
    return 'The settings that the module already holds pass every gate. Call it before the first render.';
  if (after.changes.length === 0) return 'The scene passes and wastes nothing, so it is left unchanged.';
  if (faultsOf(before).length > 0) return 'These settings pass every gate.';
  const [was, is] = [before, after].map(({ judged }) => judged.numbers['shadow.bytes']?.value ?? 0);
  return was > is
    ? `The scene passes, and these settings look the same and save ${formatAmount(was - is, 'bytes')}.`
    : 'The scene passes in its own views, and these settings pass in further ones.';
}

export function tuningOf(
  { id, scene }: Pick<CaseReport, 'id' | 'scene'>,
  module: string,
  {
    before,
    after,
    trials,
    topologies,
    tried,
  }: { before: Trial; after: Trial; tried: string[] } & Pick<Tuning, 'trials' | 'topologies'>,
): Tuning {
  return {
    scene,
    case: id,
    verdict: after.judged.verdict,
    summary: summaryOf(before, after, topologies, tried),
    module,
    changes: after.changes,
    code: pasteText(after.changes),
    before: figuresOf(before),
    after: figuresOf(after),
    remaining: faultsOf(after),
    topologies,
    trials,
  };
}

import { type Cause, type FaultKind, kindOf, type LightResult } from '../../model/evidence/truth.ts';
import type { Change } from '../../model/result/change.ts';
import { asSupported } from './biases.ts';
import { type Blame, type CauseDefinition, type Causes, type Diagnosed, isWebGl } from './cause.ts';
import { acne } from './causes/acne.ts';
import { coarse } from './causes/coarse.ts';
import { detachment } from './causes/detachment.ts';
import { missing } from './causes/missing.ts';
import { parity } from './causes/parity.ts';
import { seam } from './causes/seam.ts';
import { setup } from './causes/setup.ts';
import { stale } from './causes/stale.ts';
import { changesOf } from './changes.ts';
import type { ErrorFacts } from './error-facts.ts';
import { managedAdvice } from './map-advice.ts';

/** A kind that would make the tests of others meaningless comes before them. */
const KINDS: Record<FaultKind, Causes> = { setup, coarse, stale, missing, acne, detachment, parity, seam };

export const CAUSES: ReadonlyMap<Cause, CauseDefinition> = new Map(
  Object.entries(KINDS).flatMap(([kind, causes]) =>
    Object.entries(causes).map(([name, cause]): [Cause, CauseDefinition] => [`${kind as FaultKind}/${name}`, cause]),
  ),
);

const unexplained = (isShadowMissing: boolean): Cause => (isShadowMissing ? 'missing/unexplained' : 'parity/unseen');

/** Every error gets a label: the first cause that is certain, else the first that is likely, else that it has none. */
export function causeOf(facts: ErrorFacts, causes: typeof CAUSES): Blame & { cause: Cause } {
  const blocker = { caster: facts.blocker?.hit.draw.object };
  for (const test of facts.implied ? (['implies'] as const) : (['proves', 'suggests'] as const)) {
    for (const [cause, definition] of causes) {
      const blame = definition[test]?.(facts);
      if (blame) return { ...blocker, ...(blame !== true && blame), cause };
    }
  }
  return { ...blocker, cause: unexplained(facts.isBlocked) };
}

/** The hint is the reason, to which the judge adds the fix as code. A cause that a later release stored is told as unexplained. */
export function advise(fault: Diagnosed, light: LightResult): { problem: string; hint: string; fix?: Change[] } {
  const cause = CAUSES.get(fault.cause) ?? (CAUSES.get(unexplained(kindOf(fault.cause) !== 'acne')) as CauseDefinition);
  const own = { ...cause, ...cause.advise?.(fault, light) };
  const advice =
    (isWebGl(light) && cause.onWebGl) || (cause.remedy && managedAdvice(cause.remedy, fault, light)) || own;
  const [{ problem = '' }, { reason = '' }, fix] = [
    own,
    advice,
    changesOf({ ...advice, light: asSupported(light, advice.light) }, fault, light),
  ];
  return fix.length > 0 ? { problem, hint: reason, fix } : { problem, hint: reason };
}

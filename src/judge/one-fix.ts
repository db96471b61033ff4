import { type Change, keyOfChange } from '../model/result/change.ts';
import type { Finding } from '../model/result/finding.ts';
import { spellOut } from '../truth/explain/changes.ts';

/** Of several values for one of these, the furthest out serves every finding. */
const OUTWARDS: [RegExp, 1 | -1][] = [
  [/\.(left|bottom|near)$/, -1],
  [/\.(right|top|far|width|height)$|^distance$/, 1],
];

/**
 * Makes findings agree on each property that several would change, and ends each hint with its fix as code. A bias is that
 * of the first finding which is about bias, since the others only carry it along. Values that have been `tried` overrule them all.
 */
export function withOneFix(findings: Finding[], tried: Change[] = []): Finding[] {
  const isOfBias = ({ kind }: Finding): number => Number(kind === 'acne' || kind === 'detachment');
  const agreed = new Map<string, Change['to']>();
  for (const change of findings.toSorted((a, b) => isOfBias(b) - isOfBias(a)).flatMap(({ fix = [] }) => fix)) {
    const [known, sign] = [
      agreed.get(keyOfChange(change)),
      OUTWARDS.find(([pattern]) => pattern.test(change.property))?.[1],
    ];
    if (known === undefined || (sign && sign * (Number(change.to) - Number(known)) > 0))
      agreed.set(keyOfChange(change), change.to);
  }
  return findings.map((finding) => {
    if (!finding.fix) return finding;
    const own = finding.fix.map((change) => ({ ...change, to: agreed.get(keyOfChange(change)) as Change['to'] }));
    const proved = tried.filter(({ target, path }) =>
      own.some((change) => change.target === target && `${change.path}` === `${path}`),
    );
    const [fix, words] = proved.length > 0 ? [proved, 'The settings of `tune` cure it.'] : [own, spellOut(own)];
    return { ...finding, fix, hint: `${finding.hint} ${words}` };
  });
}

import { sum } from 'simple-statistics';
import type { LightResult } from '../../model/evidence/truth.ts';
import type { Finding } from '../../model/result/finding.ts';
import { formatAmount } from '../../model/result/format-amount.ts';
import { threshold } from '../../model/thresholds.ts';
import type { CheckContext } from '../check.ts';
import type { Sample } from './diagnose.ts';

/** One light in one sample. */
export type Shot = { sample: Sample; light: LightResult };

type Waived = CheckContext['waived'];

const MAX_UNCHECKED = threshold('truth.maxUnchecked');
const MAX_UNCHECKED_SHADOW = threshold('truth.maxUncheckedShadow');
const LEAST_UNCHECKED = threshold('truth.leastUnchecked');

const placeOf = ({ sample: { view, frame }, light }: Shot) => ({
  light: light.name,
  view,
  frame,
  picture: light.overlay,
});

export const NO_SHADOW: Finding = {
  rule: 'truth/no-shadow',
  kind: 'setup',
  verdict: 'warn',
  message: 'No shadow shows in any view, so there was none to get wrong.',
  hint: 'Set castShadow on each mesh, aim a view at where the shadows fall, and see that no other light drowns them.',
};

export function nothingChecked(shots: Shot[]): Finding {
  const [message, hint] =
    shots.length === 0
      ? ['The scene has no shadow-casting light.', 'Set castShadow on a directional, spot or point light.']
      : [
          'No pixel in view both receives shadows and is lit by a light that casts them.',
          'Set receiveShadow on the ground, and aim a view at it.',
        ];
  return { rule: 'truth/unchecked', kind: 'setup', verdict: 'inconclusive', message, hint };
}

/** What rays could not decide is always said, and is no pass where it is most of the shadows or much of a picture. */
export function uncheckedFindings(all: Shot[], waived: Waived): Finding[] {
  const shareOf = ({ sample, light }: Shot): number =>
    light.unchecked / Math.max(light.checked + light.unchecked, sample.pixels / 20);
  const shots = all.filter(({ light }) => !waived('truth/unchecked', [light.name, light.uncheckedBehind?.[0]]));
  const [worst] = shots.toSorted((a, b) => shareOf(b) - shareOf(a));
  if (!worst || worst.light.unchecked <= LEAST_UNCHECKED * worst.sample.pixels) return [];
  const unchecked = sum(shots.map(({ light }) => light.unchecked));
  const ofShadows = unchecked / (unchecked + sum(all.map(({ light }) => light.shadowed)));
  const [object, ...others] = worst.light.uncheckedBehind ?? [];
  return [
    {
      rule: 'truth/unchecked',
      kind: 'setup',
      verdict: shareOf(worst) > MAX_UNCHECKED || ofShadows > MAX_UNCHECKED_SHADOW ? 'inconclusive' : 'warn',
      message: `${formatAmount(ofShadows, 'ratio')} of the shadows went unchecked, and ${formatAmount(shareOf(worst), 'ratio')} of what ${worst.light.name} lights in one view${object ? `, behind ${object}` : ''}.`,
      hint: object
        ? 'Rays cannot say how dark the shadow of a half-transparent caster, a castShadowNode or an invisible stand-in should be. Look at it yourself, and then waive truth/unchecked for it.'
        : 'The shader of those pixels reads no shadow. Check that renderer.shadowMap.enabled is true.',
      object,
      others: others.length > 0 ? others : undefined,
      ...placeOf(worst),
    },
  ];
}

/** The large objects that cast or receive nothing, where that may be thrift. */
export function shadowlessFindings(shots: Shot[], waived: Waived): Finding[] {
  return (['castShadow', 'receiveShadow'] as const).flatMap((flag): Finding[] => {
    const found = shots
      .flatMap((shot) => (shot.light.shadowless ?? []).map((object) => ({ ...object, shot })))
      .filter((object) => object.flag === flag && !waived('truth/shadowless', [object.name, ...object.groups]))
      .sort((a, b) => b.pixels - a.pixels);
    if (found.length === 0) return [];
    const [object, ...others] = new Set(found.map(({ name }) => name));
    return [
      {
        rule: 'truth/shadowless',
        kind: 'missing',
        verdict: 'warn',
        message: `${object} ${flag === 'castShadow' ? 'is large in the picture and casts no shadow' : 'lies in a shadow and does not show it'}.`,
        hint: `Set ${flag} on it, unless it is off on purpose.`,
        object,
        others: others.length > 0 ? others : undefined,
        ...placeOf(found[0].shot),
      },
    ];
  });
}

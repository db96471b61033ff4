import { sum } from 'simple-statistics';
import type { Finding } from '../../model/result/finding.ts';
import { formatAmount } from '../../model/result/format-amount.ts';
import { TRUTH } from '../../model/truth-thresholds.ts';
import { onLight } from '../../truth/explain/changes.ts';
import type { CheckContext } from '../check.ts';
import { placeOf, type Shot, subjectOf } from './diagnose.ts';

type Waived = CheckContext['waived'];

const NAMES_SAID = 6;
const NO_LIGHT = ['The scene has no shadow-casting light.', 'Set castShadow on a directional, spot or point light.'];
const NO_PIXEL = [
  'No pixel in view both receives shadows and is lit by a light that casts them.',
  'Set receiveShadow on the ground, and aim a view at it.',
];

export const NO_SHADOW: Finding = {
  rule: 'truth/no-shadow',
  kind: 'setup',
  verdict: 'warn',
  message: 'No shadow shows in any view, so there was none to get wrong.',
  hint: 'Set castShadow on each mesh, aim a view at where the shadows fall, and see that no other light drowns them.',
};

/** Only a weak lamp loses its falloff, since a strong one would dazzle. */
function furtherReach(light: Shot['light']): Finding['fix'] {
  const isWeak = (light.settings?.intensity ?? Number.POSITIVE_INFINITY) <= TRUTH.weakLamp;
  const changes = light.isFaint
    ? onLight(light, isWeak ? { decay: 0 } : {}, 'the lamp reaches as far as it did before r155')
    : onLight(light, { distance: 0 }, 'the lamp reaches the scene');
  return changes.length > 0 ? changes : undefined;
}

/** It is a fault if lights are on and meant to cast, and add nothing that could show. Otherwise nothing is known. */
export function nothingChecked(shots: Shot[]): Finding[] {
  const [message, hint] = shots.length === 0 ? NO_LIGHT : NO_PIXEL;
  const unknown: Finding = { rule: 'truth/unchecked', kind: 'setup', verdict: 'inconclusive', message, hint };
  const dim = shots.find(({ sample, light }) => (light.unlit ?? 0) > TRUTH.leastUnchecked * sample.pixels);
  if (!dim) return [unknown];
  const fault = {
    message: `${dim.light.name} is meant to cast shadows, and lights nothing in view enough to show one.`,
    hint: 'See that it is aimed at the scene and above it, that its distance reaches that far, and that its shadow.intensity and intensity are enough: from r155 a lamp needs its distance squared.',
    fix: furtherReach(dim.light),
  };
  return [
    { rule: 'truth/setup', kind: 'setup', verdict: 'fail', ...fault, ...placeOf(dim) },
    { ...unknown, hint: `Correct ${dim.light.name} first.` },
  ];
}

/** What rays could not decide is always said, and is no pass where it is most of the shadows or much of a picture. */
export function uncheckedFindings(all: Shot[], waived: Waived): Finding[] {
  const shareOf = ({ sample, light }: Shot): number =>
    light.unchecked / Math.max(light.checked + light.unchecked, sample.pixels / 20);
  const shots = all.filter(({ light }) => !waived('truth/unchecked', [light.name, light.uncheckedBehind?.[0]]));
  const [worst] = shots.toSorted((a, b) => shareOf(b) - shareOf(a));
  if (!worst || worst.light.unchecked <= TRUTH.leastUnchecked * worst.sample.pixels) return [];
  const unchecked = sum(shots.map(({ light }) => light.unchecked));
  const ofShadows = unchecked / (unchecked + sum(all.map(({ light }) => light.shadowed)));
  const verdict = shareOf(worst) > TRUTH.maxUnchecked || ofShadows > TRUTH.maxUncheckedShadow ? 'inconclusive' : 'warn';
  const message = `${formatAmount(ofShadows, 'ratio')} of the shadows went unchecked, and ${formatAmount(shareOf(worst), 'ratio')} of what ${worst.light.name} lights in one view.`;
  const hint =
    'The shader of those pixels reads no shadow, or reads it in a way of its own. If shadows were switched on after it was compiled, set needsUpdate on its material.';
  return [{ rule: 'truth/unchecked', kind: 'setup', verdict, message, hint, ...placeOf(worst) }];
}

/** The objects whose flags take much shadow from the picture, where that may still be a choice. */
export function shadowlessFindings(shots: Shot[], waived: Waived): Finding[] {
  return (['castShadow', 'receiveShadow'] as const).flatMap((flag): Finding[] => {
    const found = shots
      .flatMap((shot) => (shot.light.shadowless ?? []).map((object) => ({ ...object, shot })))
      .filter((object) => object.flag === flag && !waived('truth/shadowless', [object.name, ...object.groups]))
      .sort((a, b) => b.pixels - a.pixels);
    if (found.length === 0) return [];
    const names = [...new Set(found.map(({ name }) => name))];
    const rest = names.length > NAMES_SAID ? [`${names.length - NAMES_SAID} more`] : [];
    const all = new Intl.ListFormat('en-GB').format([...names.slice(0, NAMES_SAID), ...rest]);
    const message =
      flag === 'castShadow'
        ? `The light shines through ${all}, which would put much of the picture in shadow.`
        : `A large shadow falls on ${all}, and does not show.`;
    const hint = `Compare the two pictures, and set ${flag} on ${names.length > 1 ? 'them' : 'it'} unless it is off on purpose.`;
    const about = { ...subjectOf(names), ...placeOf(found[0].shot) };
    return [{ rule: 'truth/shadowless', kind: 'missing', verdict: 'warn', message, hint, ...about }];
  });
}

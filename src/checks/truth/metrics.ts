import { FAULT_KINDS, type FaultKind } from '../../model/evidence/truth.ts';
import type { MetricInfo, RuleInfo } from '../check.ts';

const KINDS: Record<FaultKind, string> = {
  acne: 'A lit surface shadows itself',
  detachment: 'Bias lifts a shadow off its caster, or displaces it',
  missing:
    'A shadow is absent: outside the map, clipped, culled, on another layer, cast by a culled side, or lost to a flag or a leak',
  stale: 'A caster or the light changed and the map did not',
  parity: "A caster's shadow is not its visible shape",
  seam: 'Visibility or softness jumps at the border between two maps',
  coarse: "Shadows are too blocky or too blurred to read as their casters'",
  setup: 'The renderer or the light is not set up to show shadows in this scene',
};

export const [VISIBLE_ERROR, WRONG_SHADOWS] = ['truth.visibleErrorRatio', 'truth.wrongShadowRatio'];
export const MOST_VISIBLE_ERROR = 0.001;

export const metricOf = (kind: FaultKind): string => `truth.${kind}Ratio`;

export const EXCUSES = [
  ['faint', 'truth.excusedFaint', 'too faint to see'],
  ['edge', 'truth.excusedEdge', 'within one pixel of a true edge'],
  ['contact', 'truth.excusedContact', "in the thin line at a caster's foot"],
  ['filter', 'truth.excusedFilter', "within the filter's blur"],
] as const;

const ratio = (description: string): MetricInfo => ({ unit: 'ratio', description });

export const metrics: Record<string, MetricInfo> = {
  [VISIBLE_ERROR]: {
    ...ratio('Share of checked pixels that look wrong, each by how plainly, in the worst frame and light.'),
    gate: { max: MOST_VISIBLE_ERROR, why: 'a few stray pixels go unseen; stripes, or a patch of this size, do not' },
  },
  [WRONG_SHADOWS]: {
    ...ratio('The part of that error which makes a shadow, large enough to notice, mostly wrong or leave its caster.'),
    gate: { max: 0, why: "a player's shadow shows however small the player is" },
  },
  ...Object.fromEntries(
    FAULT_KINDS.map((kind) => [
      metricOf(kind),
      ratio(`${KINDS[kind]}: its part of the visible error, in the worst frame and light.`),
    ]),
  ),
  'truth.errorRatio': ratio('Mean difference between rendered and traced visibility, with no tolerance.'),
  'truth.uncheckedRatio': ratio('Share of lit receiver pixels whose truth could not be established.'),
  ...Object.fromEntries(
    EXCUSES.map(([, metric, where]) => [
      metric,
      { unit: 'px', description: `Wrong pixels that are no fault, because they are ${where}: over all judged views.` },
    ]),
  ),
  'truth.contactGap': {
    unit: 'm',
    description: 'Width of the lit strip at the feet of casters, tolerated or not (90th percentile, worst frame).',
  },
  'truth.contactGapRatio': ratio(
    'Share of checked pixels in such strips. Closing the narrow ones lowers this, and raises their width.',
  ),
  'truth.referenceTime': {
    unit: 'ms',
    description: 'Time to read, trace and examine one frame (median).',
    timed: true,
  },
};

export const rules: Record<string, RuleInfo> = {
  ...Object.fromEntries(FAULT_KINDS.map((kind) => [`truth/${kind}`, { kind, description: `${KINDS[kind]}.` }])),
  'truth/unchecked': { kind: 'setup', description: 'Some shadows could not be compared with traced rays.' },
  'truth/no-shadow': { kind: 'setup', description: 'No shadow falls in any view, so there was none to get wrong.' },
  'truth/shadowless': {
    kind: 'missing',
    description: 'Objects that would shade much of the picture cast or receive no shadow, perhaps on purpose.',
  },
};

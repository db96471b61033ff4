import { FAULT_KINDS, type FaultKind } from '../../model/evidence/truth.ts';
import type { MetricInfo, RuleInfo } from '../check.ts';

const KINDS: Record<FaultKind, { what: string; max: number; why: string }> = {
  acne: {
    what: 'A lit surface shadows itself',
    max: 0.0025,
    why: 'a few stray pixels on grazing faces go unseen; stripes do not',
  },
  detachment: {
    what: 'Bias lifts or displaces a shadow by more than three texels',
    max: 0.001,
    why: 'a lifted contact makes an object float',
  },
  missing: {
    what: 'A shadow is absent: outside the map, clipped, culled, on another layer, cast by a culled side, or lost to a flag or a leak',
    max: 0.001,
    why: 'one small caster without its shadow shows',
  },
  stale: {
    what: 'A caster or the light changed and the map did not',
    max: 0.0005,
    why: 'a shadow that is left behind shows at any size',
  },
  parity: { what: "A caster's shadow is not its visible shape", max: 0.001, why: 'one card that casts a slab shows' },
  seam: {
    what: 'Visibility or softness jumps at the border between two maps',
    max: 0.001,
    why: 'a line that travels with the camera draws the eye',
  },
  coarse: {
    what: "Shadows are too blocky or too blurred to read as their casters'",
    max: 0.0008,
    why: 'one large shadow that is a blob shows',
  },
  setup: {
    what: 'The renderer is not set up for this scene, and shadows break up',
    max: 0.001,
    why: 'as for a missing shadow',
  },
};

export const metricOf = (kind: FaultKind): string => `truth.${kind}Ratio`;

export const EXCUSES = {
  faint: 'too faint to see',
  edge: 'within one pixel of a true edge',
  contact: "in the thin line at a caster's foot",
  filter: "within the filter's blur",
};
export const excuseMetric = (excuse: string): string => `truth.excused${excuse[0].toUpperCase()}${excuse.slice(1)}`;

export const metrics: Record<string, MetricInfo> = {
  ...Object.fromEntries(
    FAULT_KINDS.map((kind) => {
      const { what, max, why } = KINDS[kind];
      return [
        metricOf(kind),
        {
          unit: 'ratio',
          description: `${what}: share of checked pixels, in the worst frame and light.`,
          gate: { max, why },
        },
      ];
    }),
  ),
  'truth.errorRatio': {
    unit: 'ratio',
    description: 'Mean difference between rendered and traced visibility, with no tolerance.',
  },
  'truth.uncheckedRatio': {
    unit: 'ratio',
    description: 'Share of lit receiver pixels whose truth could not be established.',
  },
  ...Object.fromEntries(
    Object.entries(EXCUSES).map(([excuse, where]) => [
      excuseMetric(excuse),
      { unit: 'px', description: `Wrong pixels that are no fault, because they are ${where}: over all judged views.` },
    ]),
  ),
  'truth.contactGap': {
    unit: 'm',
    description: 'Width of the lit strip at the feet of casters, tolerated or not (90th percentile, worst frame).',
  },
  'truth.contactGapRatio': {
    unit: 'ratio',
    description: 'Share of checked pixels in such strips. Closing the narrow ones lowers this, and raises their width.',
  },
  'truth.referenceTime': {
    unit: 'ms',
    description: 'Time to read, trace and examine one frame (median).',
    timed: true,
  },
};

export const rules: Record<string, RuleInfo> = {
  ...Object.fromEntries(FAULT_KINDS.map((kind) => [`truth/${kind}`, { kind, description: `${KINDS[kind].what}.` }])),
  'truth/unchecked': { kind: 'setup', description: 'Some shadows could not be compared with traced rays.' },
  'truth/no-shadow': { kind: 'setup', description: 'No shadow falls in any view, so there was none to get wrong.' },
  'truth/shadowless': {
    kind: 'missing',
    description: 'A large object casts or receives no shadow, perhaps on purpose.',
  },
};

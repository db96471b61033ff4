import type { Picture } from '../../model/evidence/image.ts';
import {
  MOTIONS,
  type ShimmerPart,
  type ShimmerStep,
  shimmerPartSchema,
  type Unmeasured,
} from '../../model/evidence/shimmer.ts';
import type { Diagnosis } from '../../model/result/finding.ts';
import { formatAmount } from '../../model/result/format-amount.ts';
import { measuredQuantity, unavailableQuantity } from '../../model/result/quantity.ts';
import type { Check, CheckContext, CheckResult } from '../check.ts';

type View = ShimmerPart['views'][number];

const RULE = 'shimmer/crawl';
const SOURCE =
  'pixels whose visibility changes in a step, with time frozen and the view held; mean of the worst motion';

const HINTS: Record<ShimmerStep['cause'], (texel: string) => string> = {
  slid: (texel) =>
    `The map moves by fractions of a texel. Snap its centre to multiples of ${texel} along the light's own axes, from a fixed origin. For a sun, \`followShadow\` of \`shadowcheck/follow\` does that.`,
  resized: (texel) =>
    `The map is resized as the camera moves, so its ${texel} texels never line up. Fit it to a bounding sphere of fixed radius, then snap its centre. For a sun, \`followShadow\` of \`shadowcheck/follow\` does both.`,
  turned: () =>
    "The light turns from frame to frame, and its texels with it. Move a sun's `position` and `target` by the same offset, and keep a spot's aim fixed.",
  unknown: (texel) =>
    `Keep the map's ${texel} texels, its bias and its filter pattern fixed in the world from frame to frame.`,
};

function picturesOf({ view, pictures }: View): Picture[] {
  const group = pictures.heat;
  const legend = [
    { colour: '#ffbe00', meaning: 'changed in one step' },
    { colour: '#ff0000', meaning: 'changed in most steps' },
  ];
  return [
    { file: pictures.heat, role: 'shimmer-heat', group, caption: `Where shadows crawl in view "${view}"`, legend },
    { file: pictures.before, role: 'shimmer-frame', group, caption: 'Before the worst step' },
    { file: pictures.after, role: 'shimmer-frame', group, caption: 'After the worst step' },
  ];
}

/** A mean for each motion: one texel that rounds the other way is no crawl, while a fault repeats or is large. */
function worstMotion({ view, pictures }: View, steps: ShimmerStep[]): { ratio: number; diagnosis: Diagnosis } {
  const [{ ratio, own }] = MOTIONS.map((motion) => steps.filter((step) => step.motion === motion))
    .filter((own) => own.length > 0)
    .map((own) => ({ own, ratio: own.reduce((sum, { changed, judged }) => sum + changed / judged, 0) / own.length }))
    .sort((a, b) => b.ratio - a.ratio);
  const [{ motion, light, receiver, cause, texelMetres }] = own.toSorted((a, b) => b.changed - a.changed);
  const still = cause === 'slid' ? 'as its map slides along' : 'while the camera stands still';
  const when = motion === 'still' ? still : `during a slow ${motion}`;
  const message = `Shadows of ${light} crawl ${when}: ${formatAmount(ratio, 'ratio')} of the lit pixels change each step, most on ${receiver}.`;
  const hint = HINTS[cause](formatAmount(texelMetres, 'm'));
  return {
    ratio,
    diagnosis: { rule: RULE, kind: 'shimmer', message, hint, light, receiver, view, frame: 0, picture: pictures.heat },
  };
}

const REASONS: Record<Unmeasured['because'], string> = {
  'light moves': 'the light itself moves or turns',
  'casters move': 'nearly all its shadows in view lie near moving casters',
  'never moved':
    'it seems to follow something that neither the camera nor the usual keys move. If it does, move that with --hold KEY',
  'never drawn':
    "the app draws no frame when its camera moves. If a player can move it, draw on the controls' `change` event or the window's `resize`",
};

function unmeasuredNotes(views: View[]): string[] {
  return Object.entries(REASONS).flatMap(([reason, words]) => {
    const names = views.flatMap(({ unmeasured }) => unmeasured.filter(({ because }) => because === reason));
    const lights = [...new Set(names.map(({ light }) => light))].join(', ');
    return lights ? `Shimmer was not measured for ${lights}: ${words}.` : [];
  });
}

function judge({ views }: ShimmerPart, { waived }: CheckContext): CheckResult {
  if (views.every(({ lightCount }) => lightCount === 0)) {
    return {
      numbers: { 'shimmer.ratio': unavailableQuantity('ratio', SOURCE, 'the scene has no shadow-casting light') },
    };
  }
  const notes = unmeasuredNotes(views);
  const isMeasured = ({ steps }: View): boolean =>
    steps.some(({ motion, changed }) => changed > 0 || motion.endsWith('pan'));
  if (!views.some(isMeasured)) {
    const skipped = 'Shimmer was not measured: no light gave a still shadow whose map could be put to the test.';
    return { skipped, notes: notes.length > 0 ? notes : [skipped] };
  }
  const worst = views.flatMap((view) => {
    const steps = view.steps.map((step) =>
      waived(RULE, [step.light, step.receiver]) ? { ...step, changed: 0 } : step,
    );
    const lights = [...new Set(steps.map(({ light }) => light))];
    return lights.map((name) =>
      worstMotion(
        view,
        steps.filter(({ light }) => light === name),
      ),
    );
  });
  const ratio = Math.max(...worst.map((each) => each.ratio));
  const rounding = Math.max(...views.flatMap(({ steps }) => steps.map(({ rounded, judged }) => rounded / judged)));
  const diagnoses = worst.filter((each) => each.ratio > ratio / 4).sort((a, b) => b.ratio - a.ratio);
  return {
    numbers: {
      'shimmer.ratio': measuredQuantity(ratio, 'ratio', SOURCE),
      'shimmer.roundingRatio': measuredQuantity(
        rounding,
        'ratio',
        'edge pixels that flip in a map on its grid; worst step',
      ),
    },
    diagnoses: { 'shimmer.ratio': diagnoses.map(({ diagnosis }) => diagnosis) },
    pictures: views.flatMap(picturesOf),
    notes,
  };
}

export const shimmerCheck: Check<ShimmerPart> = {
  id: 'shimmer',
  description: 'Pans and turns the camera slowly with time frozen, and looks for shadow edges that crawl.',
  schema: shimmerPartSchema,
  metrics: {
    'shimmer.ratio': {
      unit: 'ratio',
      description: 'The share of lit pixels whose shadow changes in one step, for the worst motion, light and view.',
      gate: { max: 0.0002, why: 'a snapped map stays under 0.01%, and an unsnapped one moves every edge' },
    },
    'shimmer.roundingRatio': {
      unit: 'ratio',
      description: "The share that changes in the worst step by the rasteriser's own rounding, which is no shimmer.",
    },
  },
  rules: { [RULE]: { kind: 'shimmer', description: 'Shadows of still objects change when only the camera moves.' } },
  judge,
};

import { choosePairs } from '../../model/evidence/frame-pairs.ts';
import type { Comparison, PresentationPart } from '../../model/evidence/presentation.ts';
import type { Drawn, PresentationLog } from '../../model/evidence/presentation-log.ts';
import type { Diagnosis } from '../../model/result/finding.ts';
import { measuredQuantity, type Quantities, unavailableQuantity } from '../../model/result/quantity.ts';
import type { CheckContext, CheckResult, MetricInfo } from '../check.ts';

export const REGION_RULE = 'presentation/region';

export const METRICS = {
  'presentation.frames': { unit: 'frames', description: 'Frames of the trace in which a view was sealed and drawn.' },
  'presentation.failedFrames': {
    unit: 'frames',
    description: 'Frames recorded as aborted, as a partial failure or as lost with the device.',
  },
  'presentation.rejectedRatio': {
    unit: 'ratio',
    description: "The share of a view's surface whose history is rejected in a frame; the mean of the worst view.",
  },
  'presentation.escapedRatio': {
    unit: 'ratio',
    description: 'The share of lit pixels whose shadow changed outside the published region, in the worst frame read.',
    gate: { max: 0.0002, why: 'a redrawn map may round an edge texel the other way; more than that will ghost' },
  },
} satisfies Record<string, MetricInfo>;

type Metric = keyof typeof METRICS;

const SOURCES: Record<Metric, string> = {
  'presentation.frames': 'snapshots whose camera was seen to render',
  'presentation.failedFrames': 'the execution records',
  'presentation.rejectedRatio': 'the published regions, over the pixels of the frames that were read',
  'presentation.escapedRatio': "visibility under two frames' maps, from one camera pose",
};

/** A value that is a string says why there is none. */
export function quantitiesOf(figureOf: (metric: Metric) => number | string): Quantities {
  const entries = (Object.keys(METRICS) as Metric[]).map((metric) => {
    const [value, { unit }, source] = [figureOf(metric), METRICS[metric], SOURCES[metric]];
    return [
      metric,
      typeof value === 'number' ? measuredQuantity(value, unit, source) : unavailableQuantity(unit, source, value),
    ];
  });
  return Object.fromEntries(entries);
}

const mean = (values: number[]): number => values.reduce((sum, value) => sum + value, 0) / values.length;
const escapedShare = ({ escaped, judged }: Comparison): number => escaped / judged;

/** Frames that were not read are taken to be like those that were. NaN if one was needed and none was read. */
function rejectedShare(frames: Drawn[], comparisons: Comparison[]): number {
  const partial = new Set(frames.filter(({ extent }) => extent === 'part').map(({ frame }) => frame));
  const part = mean(
    comparisons.filter(({ frame }) => partial.has(frame)).map(({ rejected, shown }) => rejected / shown),
  );
  return mean(frames.map(({ extent }) => ({ none: 0, part, all: 1 })[extent]));
}

function diagnose(
  { view, frame, light, receiver, escaped, changed }: Comparison,
  { pictures }: PresentationPart,
): Diagnosis {
  return {
    rule: REGION_RULE,
    kind: 'presentation',
    message: `The shadow of ${light} changed in ${changed} pixels of "${view}", and ${escaped} of them, as on ${receiver}, lie outside the published region.`,
    hint: "Publish each changed caster's old and new bounds, extruded away from the light and widened by the filter; else the full frame.",
    light,
    receiver,
    view,
    frame,
    picture: pictures.find((picture) => picture.view === view)?.file,
  };
}

export function measure(log: PresentationLog, part: PresentationPart, { waived }: CheckContext): CheckResult {
  const views = [...log.drawnByView()]
    .map(([view, drawn]) => ({ view, frames: drawn.filter(({ frame }) => frame >= 0) }))
    .filter(({ frames }) => frames.length > 0);
  const comparisons = part.comparisons.filter(({ shown }) => shown > 0);
  const judged = comparisons
    .filter((each) => each.judged > 0)
    .map((each) =>
      each.escaped > 0 && waived(REGION_RULE, [each.light, each.receiver]) ? { ...each, escaped: 0 } : each,
    );
  const worst = judged.toSorted((a, b) => escapedShare(b) - escapedShare(a)).at(0);
  const rejected = Math.max(
    ...views.map(({ view, frames }) =>
      rejectedShare(
        frames,
        comparisons.filter((each) => each.view === view),
      ),
    ),
  );
  // Nothing can lie outside a region that is always the full frame.
  const later = views.flatMap(({ frames }) => frames.filter(({ frame }) => frame > 0));
  const isAllReset = later.length > 0 && later.every(({ extent }) => extent === 'all');
  const unread =
    choosePairs(log).length > 0
      ? 'no receiver in view is lit by a light that shadowOwner names'
      : 'no view was drawn in two frames of the trace';
  const values = {
    'presentation.frames': new Set(views.flatMap(({ frames }) => frames.map(({ frame }) => frame))).size,
    'presentation.failedFrames': log.all('presentation/execution').filter((each) => each.overallStatus !== 'completed')
      .length,
    'presentation.rejectedRatio': Number.isFinite(rejected) ? rejected : 'no frame with a region could be read',
    'presentation.escapedRatio': worst ? escapedShare(worst) : isAllReset ? 0 : unread,
  };
  return {
    numbers: quantitiesOf((metric) => values[metric]),
    diagnoses: { 'presentation.escapedRatio': worst?.escaped ? [diagnose(worst, part)] : [] },
  };
}

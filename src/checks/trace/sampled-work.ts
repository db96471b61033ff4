import type { RasterWork, TracePart, WorkSample } from '../../model/evidence/trace.ts';
import {
  derivedQuantity,
  measuredQuantity,
  type Quantities,
  type Quantity,
  unavailableQuantity,
} from '../../model/result/quantity.ts';
import type { MetricInfo } from '../check.ts';

const FRAGMENTS = 'fragments/frame';
const OPERATIONS = 'operations/frame';

export const sampledMetrics: Record<string, MetricInfo> = {
  'shadow.coveredSamples': { unit: 'texels/frame', description: 'Depth texels that at least one caster covers.' },
  'shadow.fragments': { unit: FRAGMENTS, description: 'Fragments rasterised into maps, before the depth test.' },
  'shadow.overdraw': { unit: 'fragments/texel', description: 'Fragments for each covered texel.' },
  'shadow.alphaFragments': { unit: FRAGMENTS, description: 'Those fragments that run a shader which can discard.' },
  'shadow.discardedFragments': { unit: FRAGMENTS, description: 'Those that it discards.' },
  'shadow.receiverPixels': {
    unit: 'pixels/frame',
    description: 'Pixels, of every picture drawn, whose visible surface evaluates a shadow.',
  },
  'shadow.filterOps': { unit: 'reads/frame', description: 'Reads of shadow maps by those pixels.' },
  'shadow.receiverOps': {
    unit: OPERATIONS,
    description: 'Operators and calls that their shaders run, shadow and material alike.',
  },
};

const sourceOf = (frames: number[]): string =>
  frames.length === 0
    ? 'no frame drew into a map'
    : `the draws of untimed frame${frames.length > 1 ? 's' : ''} ${frames.join(', ')}, run again with counters`;

/** The raster work of these views in the mean frame. `wereDrawn` is whether the trace drew casters into them. */
export function rasterQuantities(
  { raster, frames }: WorkSample,
  viewKeys: string[],
  wereDrawn: boolean,
): Record<keyof RasterWork | 'overdraw', Quantity> {
  const source = sourceOf(frames);
  const mean = (name: keyof RasterWork): Quantity => {
    const { unit } = sampledMetrics[`shadow.${name}`];
    if (typeof raster === 'string') return unavailableQuantity(unit, source, raster);
    const sampled = viewKeys.flatMap((key) => raster[key]?.[name] ?? []);
    if (wereDrawn && sampled.length === 0)
      return unavailableQuantity(unit, source, 'the trace drew casters, but none of those frames did');
    return measuredQuantity(
      sampled.reduce((total, count) => total + count / frames.length, 0),
      unit,
      source,
    );
  };
  const [covered, all] = [mean('coveredSamples'), mean('fragments')];
  const [coveredSamples, fragments] = [covered.value, all.value ?? 0];
  const { unit } = sampledMetrics['shadow.overdraw'];
  return {
    coveredSamples: covered,
    fragments: all,
    overdraw: coveredSamples
      ? derivedQuantity(fragments / coveredSamples, unit, source, 'fragments / coveredSamples', {
          fragments,
          coveredSamples,
        })
      : unavailableQuantity(unit, source, covered.reason ?? 'no caster was drawn in those frames'),
    alphaFragments: mean('alphaFragments'),
    discardedFragments: mean('discardedFragments'),
  };
}

function receiverQuantities({ receivers, receiverFrames, frames, maps }: WorkSample): Quantities {
  const source = sourceOf(receiverFrames ?? frames.slice(-1));
  if (typeof receivers === 'string') {
    return {
      'shadow.receiverPixels': unavailableQuantity('pixels/frame', source, receivers),
      'shadow.filterOps': unavailableQuantity('reads/frame', source, receivers),
      'shadow.receiverOps': unavailableQuantity(OPERATIONS, source, receivers),
    };
  }
  const { receiverPixels, depthReads, colourReads, operations } = receivers;
  const vsmLights = new Set(maps.filter(({ filter }) => filter === 'vsm').map(({ light }) => light)).size;
  return {
    'shadow.receiverPixels': measuredQuantity(receiverPixels, 'pixels/frame', source),
    'shadow.receiverOps':
      operations || receiverPixels === 0
        ? measuredQuantity(operations ?? 0, OPERATIONS, source)
        : unavailableQuantity(OPERATIONS, source, 'this capture did not count them'),
    'shadow.filterOps':
      colourReads !== undefined || vsmLights === 0
        ? measuredQuantity(depthReads + (colourReads ?? 0), 'reads/frame', source)
        : derivedQuantity(
            depthReads + vsmLights * receiverPixels,
            'reads/frame',
            `${source}; VSM reads one colour texel for each light`,
            'depthReads + vsmLights * receiverPixels',
            { depthReads, vsmLights, receiverPixels },
          ),
  };
}

export function sampledNumbers({ sample, views, totals }: TracePart): Quantities {
  const contact = new Set(views.filter(({ role }) => role === 'contact').map(({ key }) => key));
  const keys = typeof sample.raster === 'string' ? [] : Object.keys(sample.raster).filter((key) => !contact.has(key));
  const raster = Object.entries(rasterQuantities(sample, keys, totals.shadow.draws.sum > 0)).map(([name, quantity]) => [
    `shadow.${name}`,
    quantity,
  ]);
  return { ...Object.fromEntries(raster), ...receiverQuantities(sample) };
}

import { authoredQuantity, type Quantities } from './result/quantity.ts';

/** What the checks take a fault, a spike or a tie to be. Unlike gates, no config changes them. */
const THRESHOLDS = {
  'golden.shadedChange': [0.05, 'ratio', 'a smaller change in a shaded pixel is hard to see'],
  'golden.visibilityChange': [
    0.03,
    'ratio',
    'no texture or tone curve excuses a difference here, and a fade by a tenth must show',
  ],
  'truth.maxUnchecked': [0.25, 'ratio', 'beyond this share, too little was checked to call the rest a pass'],
  'truth.coarseError': [0.1, 'ratio', "beyond this error, a map's tolerance hides shadows that are mostly blur"],
  'truth.leastPictureShare': [0.25, 'ratio', 'a light that reaches fewer pixels would turn a speck into a large share'],
  'truth.leastFalseDark': [0.15, 'ratio', "one of PCF's five taps wrongly dark is a visible stipple"],
  'truth.leastFalseLight': [0.25, 'ratio', 'a little light in a shadow shows less than a stipple does'],
  'truth.maxBias': [3, 'texels', 'bias may move a shadow this far before the move is itself the fault'],
  'truth.unknownPenumbra': [
    5,
    '',
    "a filter that is not described may widen so many times with the blocker's distance",
  ],
  'truth.rayLift': [0.25, 'px', 'the rasteriser places a surface this near its triangles, and rays start above that'],
  'truth.clearOpacity': [0.05, 'ratio', 'a blended fragment this faint passes light'],
  'truth.solidOpacity': [0.95, 'ratio', 'one this dense stops it; a map can do nothing in between'],
  'truth.faintestInTheDark': [0.02, '', 'on a white surface in the dark, this irradiance is about 18 levels of 255'],
  'truth.faintestBesideAmbient': [0.05, 'ratio', 'a shadow shows once it takes away this share of the ambient light'],
  'truth.leastCosine': [
    0.12,
    '',
    'light that grazes more flatly adds too little to show, and any map is wrong about it',
  ],
  'truth.seamPaling': [0.15, 'ratio', "a smaller step in a shadow's depth does not show as a border"],
  'truth.seamSoftness': [
    5,
    '',
    "the usual splits give neighbours up to four times each other's blur, which nobody notices",
  ],
  'truth.fadedSeamSoftness': [8, '', 'a fade hides a larger step in blur'],
  'shimmer.leastChange': [0.06, 'ratio', "a sampler's rounded weights change a fixed map's shadow by less"],
  'shimmer.roundedEdges': [
    0.08,
    'ratio',
    "a rasteriser's coarsest step, a sixteenth of a texel, flips this share of an edge",
  ],
  'trace.intervalTail': [0.025, 'ratio', 'the chance that is left on each side of a 95% interval'],
  'trace.spikeFactor': [1.5, '', 'halfway to a frame that takes twice as long, as one that misses a refresh does'],
  'trace.spikeNeighbours': [
    15,
    'frames',
    'so many on each side say what is usual, so that a lasting change is no spike',
  ],
  'trace.spikeAllowance': [
    0.25,
    'ratio',
    "a spike adds this much of the frame allowance, or a fast scene's jitter would count",
  ],
  'trace.maxUntimed': [0.01, 'ratio', 'the frames that have no timestamps may be just the slow ones'],
  'trace.steadyShare': [0.1, 'ratio', 'a device whose frames change by less has settled'],
  'trace.steadyTime': [0.25, 'ms', "a smaller change is the clocks' own noise"],
  'trace.maxWorkChange': [0.25, 'ratio', 'beyond this change in draws, the final window shows another scene'],
  'cache.gridTolerance': [0.01, 'texels', 'float32 is off by less, a few thousand texels from the anchor'],
  'resources.spareSlots': [2, 'count', 'one more light and one more texture should still fit'],
  'lifecycle.leastWarned': [4096, 'bytes', 'three leaves a few bytes of uniforms behind for each material'],
  'rules.showingShare': [0.002, 'ratio', 'casters are tested as boxes, whose corners the shapes may not fill'],
  'rules.receiverOffset': [3, 'texels', 'as far as a bias may move a lookup'],
  'rules.gutterRadius': [2, 'texels', "up to this radius, the error at a tile's border is lost in the filter's noise"],
  'rules.frustumDrift': [0.01, 'ratio', 'a frustum that is off by less leaves next to nothing uncovered'],
  'rules.unlikeMaps': [4, '', 'a bias must lie between about one texel and three, so none serves maps further apart'],
  'rules.sunDirection': [0.5, 'degrees', "about the width of the sun's own disc"],
  'presentation.framesInFlight': [3, 'frames', 'the trace may end while its last frames are still in flight'],
  'compare.trianglesPerDraw': [10_000, 'count', 'a GPU draws about this many while three.js submits one draw'],
  'compare.tieShare': [0.1, 'ratio', 'a smaller saving does not pay for a more complex topology'],
  'compare.tieDraws': [100, 'draws/frame', 'so few draws are a small part of any frame'],
  'compare.tieTime': [0.5, 'ms', 'so little time is a small part of any frame'],
  'compare.minReuse': [0.1, 'ratio', 'a cache that keeps less is not what made the saving'],
} satisfies Record<string, [value: number, unit: string, why: string]>;

export const threshold = (name: keyof typeof THRESHOLDS): number => THRESHOLDS[name][0];

/** For the audit. */
export const THRESHOLD_NUMBERS: Quantities = Object.fromEntries(
  Object.entries(THRESHOLDS).map(([name, [value, unit, why]]) => [name, authoredQuantity(value, unit, why)]),
);

import { authoredQuantity, type Quantities } from './result/quantity.ts';
import { TRUTH_THRESHOLDS } from './truth-thresholds.ts';

/** What the checks take a fault, a spike or a tie to be. Unlike gates, no config changes them. */
const THRESHOLDS = {
  'golden.shadedChange': [0.05, 'ratio', 'a smaller change in a shaded pixel is hard to see'],
  'golden.visibilityChange': [
    0.03,
    'ratio',
    'no texture or tone curve excuses a difference here, and a fade by a tenth must show',
  ],
  ...TRUTH_THRESHOLDS,
  'shimmer.leastChange': [0.06, 'ratio', "a sampler's rounded weights change a fixed map's shadow by less"],
  'shimmer.sameDepth': [0.01, 'px', 'a pixel whose depth changes by more shows another point'],
  'shimmer.sameFace': [0.999, '', 'below this cosine between its normals, a pixel shows another face'],
  'shimmer.moverMargin': [3, 'texels', "a bias may carry a moving caster's shadow this far past its filter"],
  'shimmer.leastStill': [
    0.1,
    'ratio',
    "with less of the shadows' edges clear of moving casters, a calm step shows nothing",
  ],
  'shimmer.leastTurn': [1e-6, '', "a light's direction is rounded by less"],
  'shimmer.leastSlide': [0.02, 'texels', "a snapped map's matrix is rounded by less"],
  'shimmer.leastResize': [0.1, 'texels', 'a map that grows by less keeps even its outermost texels in place'],
  'shimmer.outrightFlip': [
    0.95,
    'ratio',
    'a filter spreads one texel out, so such a change is a caster lost or gained',
  ],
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
  'trace.leastSamples': [5, 'frames', 'fewer bound no mean and no quantile'],
  'trace.leastSpikeFrames': [20, 'frames', 'a shorter trace cannot show that spikes are rare'],
  'trace.mostSpikeFrames': [100, 'frames', 'so many are enough for any limit on spikes, even 0'],
  'trace.steadyWindows': [8, 'count', 'a sustained run is cut into so many, and the later half must agree'],
  'trace.leastDisplayRate': [60, 'Hz', 'every display reaches this; a longer interval is a busy machine'],
  'trace.displaySlack': [0.05, 'ratio', "a display's rate is measured no closer than this"],
  'cache.gridTolerance': [0.01, 'texels', 'float32 is off by less, a few thousand texels from the anchor'],
  'resources.spareSlots': [2, 'count', 'one more light and one more texture should still fit'],
  'lifecycle.leastWarned': [4096, 'bytes', 'three leaves a few bytes of uniforms behind for each material'],
  'lifecycle.steadyShare': [
    0.5,
    'ratio',
    'a leak keeps this share of its mean pace in every minute, and a pool that fills does not',
  ],
  'lifecycle.leastSurvivors': [2, 'count', 'one more of a sort may be a late first use'],
  'rules.sameSun': [0.1, 'degrees', 'jittered copies that soften a shadow stand further apart'],
  'rules.leastRepeats': [2, 'frames', 'what happens once is no habit of the frame loop'],
  'rules.readbackShare': [0.25, 'ratio', 'a readback in fewer frames is taken to be on demand'],
  'rules.leastIdleDraws': [100, 'draws/frame', 'to save less than this is not worth the risk of a stale map'],
  'rules.redrawShare': [0.5, 'ratio', 'maps that are idly drawn in fewer frames have an update policy'],
  'rules.lateShare': [1e-4, 'ratio', "of a cascade's width: a smaller lag is rounding"],
  'rules.projectionDrift': [1e-3, 'ratio', 'a projection that is off by less is rounding'],
  'rules.showingPixels': [3, 'px', 'one or two samples may be strays at an edge'],
  'rules.textureUnits': [
    16,
    'count',
    'what WebGL 2 guarantees a fragment shader, and all that phones and Direct3D offer',
  ],
  'rules.showingShare': [0.002, 'ratio', 'casters are tested as boxes, whose corners the shapes may not fill'],
  'rules.receiverOffset': [3, 'texels', 'as far as a bias may move a lookup'],
  'rules.gutterRadius': [2, 'texels', "up to this radius, the error at a tile's border is lost in the filter's noise"],
  'rules.frustumDrift': [0.01, 'ratio', 'a frustum that is off by less leaves next to nothing uncovered'],
  'rules.unlikeMaps': [4, '', 'a bias must lie between about one texel and three, so none serves maps further apart'],
  'rules.sunDirection': [0.5, 'degrees', "about the width of the sun's own disc"],
  'presentation.framesInFlight': [3, 'frames', 'the trace may end while its last frames are still in flight'],
  'tune.glance': [8, 'degrees', 'a camera that cannot orbit can still turn this far'],
  'tune.unseenTexel': [0.0015, 'ratio', "of the picture's height: finer texels look no sharper"],
  'tune.worthRefitting': [
    4,
    '',
    'a map that passes keeps its frustum, unless a tighter one would do with so much less a side',
  ],
  'tune.strayPixels': [1e-4, 'ratio', 'a lower bias that spoils no more of the picture is clean'],
  'tune.biasMargin': [1.5, '', 'a bias stays so many times above the lowest that was seen to be clean'],
  'compare.worseError': [1.6, '', "so many times the best rival's error is a worse picture"],
  'compare.leastErrorGap': [0.005, 'ratio', 'if it is also this much more'],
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

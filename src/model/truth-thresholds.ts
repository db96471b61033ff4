/** The part of `thresholds.ts` that decides what `truth` calls an error. A share is of the picture's height. */
export const TRUTH_THRESHOLDS = {
  // What the eye sees.
  'truth.faintLevels': [3, 'count', 'an error of so few of 255 levels counts for nothing'],
  'truth.plainLevels': [32, 'count', 'one of so many counts in full'],
  'truth.evenLevels': [16, 'count', 'a surface may be dimmed by so many more, if that leaves no pattern or edge'],
  'truth.leastDifference': [0.1, 'ratio', "a smaller difference in visibility is a filter's tail"],
  'truth.slightShift': [0.015, 'ratio', 'an edge may lie this share of the picture from its place'],
  'truth.thinLine': [0.006, 'ratio', "a line of light this thin at a caster's foot is no gap"],
  'truth.indoorLight': [0.2, 'ratio', 'in a view that the light reaches less of, a line half as thin shows'],
  'truth.lostDarkness': [0.35, 'ratio', 'a shadow that is paler than its blur explains, by more than this, is lost'],
  'truth.noticeableShadow': [0.022, 'ratio', 'a shadow as large as a square of this side is noticed by itself'],
  'truth.largeShadow': [0.04, 'ratio', 'nobody reads the shape of a smaller one'],
  'truth.smoothFade': [0.08, 'ratio', 'of its distance: shadows that end within less are cut off'],
  'truth.leastHeight': [144, 'px', 'a smaller buffer, such as pixel art has, is sized as if it were this high'],
  'truth.leastLit': [0.5, 'ratio', 'of its area: a light that reaches less has its errors weighed against this much'],
  'truth.leastLitPixels': [3600, 'px', 'and against no fewer pixels, so that a speck is never a large share'],
  // What a map may do.
  'truth.plainTexels': [3, 'texels', 'a plain filter or bias reaches this far, and more was chosen'],
  'truth.fineTexel': [0.01, 'ratio', 'a finer texel makes no shadow coarse'],
  'truth.passableTexel': [0.015, 'ratio', 'no wider frustum or smaller map is offered if its texels would be larger'],
  'truth.coarseTexel': [0.03, 'ratio', 'texels excuse no edge that lies further than this from its place'],
  'truth.blobSpan': [16, 'texels', 'a whole shadow of fewer, and most of it edge, is a blob'],
  'truth.unknownPenumbra': [
    5,
    '',
    "a filter that is not described may widen so many times with the blocker's distance",
  ],
  'truth.seamSoftness': [
    5,
    '',
    "the usual splits give neighbours up to four times each other's blur, which nobody notices",
  ],
  'truth.seamBand': [1.6, '', "the eye compares two maps within this factor of their border's depth or extent"],
  // What the right picture is.
  'truth.leastCosine': [
    0.12,
    '',
    'light that grazes more flatly adds too little to show, and any map is wrong about it',
  ],
  'truth.rayLift': [0.25, 'px', 'the rasteriser places a surface this near its triangles, and rays start above that'],
  'truth.nearlyAll': [0.95, 'ratio', 'what stops this share of the light stops it all, and what passes it is clear'],
  'truth.glassOpacity': [
    0.35,
    'ratio',
    'what stops no more light than this looks clear, and a pane of it must let the light in',
  ],
  'truth.veilOpacity': [0.8, 'ratio', 'shadows show through a surface that is no denser'],
  'truth.clearRoughness': [0.4, '', 'rougher glass is frosted, and may cast'],
  'truth.weakLamp': [20, '', 'the intensity up to which a lamp that lights nothing was meant to have no falloff'],
  'truth.maxLookupShift': [0.15, 'ratio', 'of its distance: a lookup that is moved further is no ripple'],
  'truth.lostShadows': [0.75, 'ratio', 'where so much of all shadow lands on what receives none, a flag was forgotten'],
  'truth.cutOffShadow': [0.25, 'ratio', "a map that leaves out more of a stand-in's shadow has cut it off"],
  'truth.lampFitting': [0.8, 'ratio', 'of the way to a lamp: what lies nearer to it is its own fitting'],
  'truth.muchOfThePicture': [
    0.04,
    'ratio',
    'of its area: surfaces that cast nothing are named if they would shade this much',
  ],
  'truth.bakedShade': [0.8, 'ratio', 'a surface that is this much darker than its open parts has its shadow baked in'],
  // When too little is known.
  'truth.maxUnchecked': [0.25, 'ratio', 'beyond this share, too little was checked to call the rest a pass'],
  'truth.maxUncheckedShadow': [0.5, 'ratio', 'beyond this share of its shadows, a scene is mostly unchecked'],
  'truth.leastUnchecked': [
    0.002,
    'ratio',
    'less of a picture than this is the fringes of cut-outs, and is not worth a line',
  ],
} satisfies Record<string, [value: number, unit: string, why: string]>;

type ShortName<Name> = Name extends `truth.${infer Short}` ? Short : never;

/** Their values, by the rest of their names. */
export const TRUTH = Object.fromEntries(
  Object.entries(TRUTH_THRESHOLDS).map(([name, [value]]) => [name.replace('truth.', ''), value]),
) as Record<ShortName<keyof typeof TRUTH_THRESHOLDS>, number>;

/** The part that decides which views and frames `truth` looks at. */
export const SAMPLING_THRESHOLDS = {
  'truth.orbitTurn': [120, 'degrees', 'a turn to each side shows all round a model'],
  'truth.lowerLight': [12, 'degrees', 'a light that has sunk by this much casts shadows of another length'],
  'truth.turnedLight': [45, 'degrees', 'one that has turned by this much shines on other faces'],
  'truth.casterJump': [0.5, 'ratio', 'of its radius: after a longer step, a shadow that is one frame late shows'],
  'truth.lookAhead': [240, 's', "a game's day is about this long, or has shown its trend by then"],
  'truth.lookWork': [6000, 's', 'a scene is played for this long divided by its objects, while its daylight is steady'],
  'truth.leastLooks': [4, 'count', 'so many looks ahead are taken, however heavy the scene'],
  'truth.mostLooks': [40, 'count', 'and so many, if it is light'],
  'truth.lookDraws': [
    100_000,
    'count',
    'all looks together may draw so much: a count, so that no verdict depends on the machine',
  ],
  'truth.lagSamples': [6, 'count', 'so many frames are traced because a map lags'],
  'truth.eventSamples': [2, 'count', 'so many each for a jump, a lost caster and a changed setting'],
  'truth.lightSamples': [6, 'count', 'and so many for a light that has sunk or turned'],
  'truth.settlingFrames': [12, 'frames', 'a cache has so long to catch up after frames that were not drawn'],
} satisfies Record<string, [value: number, unit: string, why: string]>;

import { describe, expect, test } from 'vitest';
import { examine, isInSquare, slab, sunMap } from '../../../test/support/truth-sample.ts';
import { CAUSES } from '../../model/evidence/truth.ts';
import { DISCARDED } from '../../model/evidence/truth-sample.ts';
import { FALSELY_DARK } from './falsely-dark.ts';
import { FALSELY_LIT } from './falsely-lit.ts';

const GROUP = { name: 'model', groups: [], path: [1] };
const absent = () => 1;
/** The true shadow, and a false one to its left at this visibility. */
const withStain = (visibility) => (point) => (isInSquare(point) ? 0 : isInSquare(point, -2.8, 0.8) ? visibility : 1);
const OVER_STAIN = [{ centre: [-0.8, 2, 0], radius: 1.5 }];
const STAIN = { rendered: withStain(0) };
const STIPPLE = { rendered: withStain(0.6) };
const cutOut = (kind) => ({ opacity: 'shader', cutOut: kind });
const TRAPS = ['shadow-position', 'vertex-node', 'depth-material', 'shadow-mask', 'lod', 'wireframe', 'sprite'];
const CUT_OUTS = [
  'opacity-node',
  'blend',
  'alpha-test-node',
  'alpha-hash',
  'vertex-alpha',
  'clipping',
  'discard',
  'alpha',
];

/** A roof over everything, and a wall at x = 1 from whose foot light runs 0.25 m. */
const room = (shadowSide) => ({
  quads: [
    slab({ half: 9, height: 3 }),
    [
      [1, 0, -9],
      [1, 0, 9],
      [1, 3, 9],
      [1, 3, -9],
    ],
  ],
  draw: { shadowSide },
  map: { size: 256 },
  rendered: ([x]) => Number(x < 1 && x > 0.75),
});

/** Hypothesis, the cause that it gives, and a scene in which it is the first to hold. */
const LIT = [
  ['farFromOrigin', 'setup/far-origin', { centre: 2e6 }],
  ['staleLight', 'stale/light', { map: { ageFrames: 9 }, light: { movedAgo: 2 } }],
  ['outsideTheSides', 'missing/sides', { map: { half: 0.01 } }],
  ['receiverBeyondFar', 'missing/far', { map: { far: 8.5 } }],
  ['noBlockerInTheMap', 'missing/near', { map: { near: 8.5 } }],
  ['noBlockerInTheMap', 'missing/layers', { object: { layersMask: 2 } }],
  ['noBlockerInTheMap', 'missing/face', { draw: { shadowSide: 'back' } }],
  ['noBlockerInTheMap', 'missing/culled', { object: { drawnAgo: [null] } }],
  [
    'noBlockerInTheMap',
    'missing/group-cast-flag',
    { object: { drawnAgo: [null], flaggedGroups: { castShadow: GROUP } } },
  ],
  ['noBlockerInTheMap', 'stale/caster', { map: { ageFrames: 9 }, object: { changedAgo: 2, drawnAgo: [9] } }],
  ['biasedPastTheBlocker', 'detachment/depth-bias', { map: { depthBias: 0.2 } }],
  ['biasedPastTheBlocker', 'detachment/normal-bias', { map: { normalBiasMetres: 3 } }],
  ['nodeCastsNothing', 'missing/cast-shadow-node', { draw: { opacity: 'authored' } }],
  ['casterHasReturned', 'stale/returned-pose', { object: { isBackUnnoticed: true } }],
  ...TRAPS.map((shapeTrap) => ['casterHasTwoShapes', `parity/${shapeTrap}`, { object: { shapeTrap } }]),
  ['receiverMovesLookup', 'parity/receiver-position', { receiver: { movesLookup: true } }],
  ['casterMayHaveChanged', 'stale/caster', { map: { ageFrames: 9 }, object: { isShaderDriven: true, drawnAgo: [9] } }],
  [
    'outsideItsBounds',
    'missing/culled',
    { light: { maps: [sunMap(), sunMap()] }, object: { cullSphere: { centre: [9, 9, 9], radius: 1 } } },
  ],
  ['leaksAtAJoint', 'missing/joint', room('back')],
  ['leaksAtAJoint', 'missing/thin-joint', room('both')],
  ['varianceBleeds', 'missing/bleed', { light: { filter: 'vsm' } }],
  ['largeOrUnknownBias', 'detachment/bias-node', { map: { depthBias: null } }],
  ['casterIsDeformed', 'parity/deformation', { object: { isShaderDriven: true } }],
  ['cutOutDiffers', 'parity/alpha', { draw: cutOut('alpha') }],
  ['unexplained', 'missing/unexplained', {}],
].map(([hypothesis, cause, scene]) => [hypothesis, cause, { rendered: absent, ...scene }]);

const DARK = [
  ['farFromOrigin', 'setup/far-origin', { ...STAIN, centre: 2e6 }],
  ['staleLight', 'stale/light', { ...STAIN, map: { ageFrames: 9 }, light: { movedAgo: 2 } }],
  ['beyondReversedFar', 'missing/reversed-far', { ...STAIN, map: { far: 11 }, light: { reversedDepth: true } }],
  [
    'stippleOfShortBias',
    'acne/bias',
    { ...STIPPLE, map: { normalBiasMetres: 0 }, receiver: { casts: true, castsLitFaces: true } },
  ],
  [
    'stippleOfShortBias',
    'acne/precision',
    { ...STIPPLE, map: { far: 1e7 }, receiver: { casts: true, castsLitFaces: true } },
  ],
  [
    'lookupMovedIntoShadow',
    'detachment/normal-bias',
    { rendered: (point) => Number(!isInSquare(point) && !isInSquare(point, 1)), map: { normalBiasMetres: 1 } },
  ],
  ['underLinesOrPoints', null, { ...STAIN, object: { isUntraceable: true, places: OVER_STAIN } }],
  [
    'casterHasLeft',
    'stale/caster',
    { ...STAIN, map: { ageFrames: 9 }, object: { changedAgo: 2, drawnAgo: [9], places: OVER_STAIN } },
  ],
  ['glassCasts', 'parity/glass', { draw: { opacity: 'clear' } }],
  ['glassCasts', 'parity/glass', { draw: { ...cutOut('blend'), blends: true }, opacity: 0.12 }],
  ...CUT_OUTS.map((kind) => ['holeIsFilled', `parity/${kind}`, { draw: cutOut(kind), opacity: DISCARDED }]),
  [
    'casterHasReturned',
    'stale/returned-pose',
    { ...STAIN, object: { isBackUnnoticed: true, changedAgo: 0, places: OVER_STAIN } },
  ],
  ['casterHasTwoShapes', 'parity/lod', { ...STAIN, object: { shapeTrap: 'lod' } }],
  [
    'casterMayHaveChanged',
    'stale/caster',
    { ...STAIN, map: { ageFrames: 9 }, object: { isShaderDriven: true, drawnAgo: [9], places: OVER_STAIN } },
  ],
  ['receiverMovesLookup', 'parity/receiver-position', { ...STAIN, receiver: { movesLookup: true } }],
  ['shortBias', 'acne/bias', { ...STAIN, map: { depthBias: -0.01 }, receiver: { casts: true } }],
  ['largeNormalBias', 'detachment/normal-bias', { ...STAIN, map: { normalBiasMetres: 0.2 } }],
  ['stippleOnACaster', 'acne/bias', { ...STIPPLE, receiver: { casts: true } }],
  ['casterIsDeformed', 'parity/deformation', { ...STAIN, object: { isShaderDriven: true, places: OVER_STAIN } }],
  ['casterJustBeneath', 'acne/bias', { ...STIPPLE, quads: [slab(), slab({ half: 4, height: -0.01 })] }],
  ['unseenCaster', 'parity/unseen', STAIN],
];

/** A long shadow that crosses from one cascade to the next at z = 0. */
const cascades = (farMap, rendered) => ({
  slope: 1e-4,
  quads: [-3, -1, 1, 3].map((z) => slab({ z })),
  light: {
    topology: 'csm',
    maps: [sunMap({ viewDepthMetres: [0, 20] }), sunMap({ name: 'far', viewDepthMetres: [20, 99], ...farMap })],
  },
  rendered,
});
const blurred = (distance, metres) => Math.min(1, Math.max(0, 0.5 + distance / metres));
const UNREAD = { rendered: () => Number.NaN };

/** Causes that come from the picture as a whole. */
const WHOLE = [
  ['stale/never-drawn', { rendered: absent, light: { maps: [] } }],
  ['seam/softness', cascades({ size: 128 }, ([x, , z]) => blurred(Math.abs(x) - 1, z > 0 ? 0.6 : 0.01))],
  ['seam/visibility', cascades({}, ([x, , z]) => (Math.abs(x) > 1 ? 1 : z > 0 ? 0.5 : 0))],
  [
    'coarse/texels',
    { map: { size: 40 }, rendered: ([x, , z]) => blurred(Math.max(Math.abs(x), Math.abs(z)) - 1, 1.2) },
  ],
  ['missing/receive-flag', { ...UNREAD, receiver: { declines: 'flag' } }],
  ['missing/unlit-receiver', { ...UNREAD, receiver: { declines: 'material' } }],
  [
    'missing/group-receive-flag',
    { ...UNREAD, receiver: { declines: 'flag' }, ground: { flaggedGroups: { receiveShadow: GROUP } } },
  ],
];

describe.each([
  ['falsely lit', LIT, FALSELY_LIT, true],
  ['falsely dark', DARK, FALSELY_DARK, false],
])('a pixel that is %s', (_, cases, table, isFalselyLit) => {
  test.each(cases)('%s finds %s', async (hypothesis, cause, scene) => {
    const { errors } = await examine(scene);
    const found = errors
      .filter(({ suspect }) => suspect.isFalselyLit === isFalselyLit)
      .map((error) => `${error.hypothesis} ${error.cause}`);
    expect([...new Set(found)]).toEqual(cause ? [`${hypothesis} ${cause}`] : []);
  });

  test('has a case for every hypothesis', () => {
    expect([...new Set(cases.map(([hypothesis]) => hypothesis))]).toEqual(Object.keys(table));
  });
});

test.each(WHOLE)('finds %s', async (cause, scene) => {
  expect((await examine(scene)).result.faults[0].cause).toBe(cause);
});

test('every cause has a case', () => {
  const tested = new Set([...[...LIT, ...DARK].map(([, cause]) => cause), ...WHOLE.map(([cause]) => cause)]);
  expect(CAUSES.filter((cause) => !tested.has(cause))).toEqual([]);
});

describe('no fault', () => {
  const faultsOf = async (scene) => (await examine(scene)).result.faults;

  test('an exact shadow has no error', async () => {
    const { result } = await examine();
    expect(result).toMatchObject({ faults: [], error: 0, checked: 96 * 96, shadowed: 24 * 24, unchecked: 0 });
  });

  test('an error that changes no colour is not judged, and a faint one counts for less', async () => {
    expect(await faultsOf({ rendered: absent, levels: [255, 252] })).toEqual([]);
    const [[faint], [plain]] = [
      await faultsOf({ rendered: absent, levels: [255, 248] }),
      await faultsOf({ rendered: absent }),
    ];
    expect(faint.pixels / plain.pixels).toBeCloseTo(4 / 9, 1);
  });

  test('a wide blur that was chosen on a fine map is excused, and counted', async () => {
    const rendered = ([x, , z]) => blurred(Math.max(Math.abs(x), Math.abs(z)) - 1, 1.2);
    const { result } = await examine({ map: { supportTexels: 60 }, rendered });
    expect(result.faults).toEqual([]);
    expect(result.excused.filter).toBeGreaterThan(100);
  });

  test('the line at a foot is excused out of doors', async () => {
    const wall = [
      [1, 0, -9],
      [1, 0, 9],
      [1, 3, 9],
      [1, 3, -9],
    ];
    const rendered = ([x]) => Number(x > 1 - 0.09 || x < -2);
    expect(await faultsOf({ quads: [wall], map: { size: 256 }, rendered })).toEqual([]);
  });

  test('a half-transparent caster leaves its shadow unchecked, by name', async () => {
    const { result } = await examine({ draw: { ...cutOut('blend'), blends: true }, opacity: 0.6 });
    expect(result).toMatchObject({ faults: [], unchecked: 24 * 24, uncheckedBehind: ['slab'] });
  });

  test('a castShadowNode that darkens is left to its author', async () => {
    expect(
      await faultsOf({ draw: { opacity: 'authored' }, rendered: (point) => (isInSquare(point) ? 0.7 : 1) }),
    ).toEqual([]);
  });

  test('grass may go without shadows', async () => {
    expect((await examine({ ...UNREAD, receiver: { declines: 'flag', isScattered: true } })).result).toMatchObject({
      faults: [],
      shadowless: [],
    });
  });
});

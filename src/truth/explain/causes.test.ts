import { expect, test } from 'vitest';
import { blurred, examine, isInSquare, slab, sunMap } from '../../../test/support/truth-sample.ts';
import { DISCARDED } from '../../model/evidence/truth-sample.ts';
import { advise, CAUSES } from './registry.ts';

const GROUP = { name: 'model', groups: [], path: [1] };
const absent = () => 1;
/** The true shadow, and a false one to its left at this visibility. */
const withStain = (visibility) => (point) => (isInSquare(point) ? 0 : isInSquare(point, -2.8, 0.8) ? visibility : 1);
const OVER_STAIN = [{ centre: [-0.8, 2, 0], radius: 1.5 }];
const STAIN = { rendered: withStain(0) };
const STIPPLE = { rendered: withStain(0.6) };
const ROOF = { quads: [slab({ half: 9 })], rendered: () => 0 };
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

/** A cause, and a scene in which a shadow is missing for that cause. */
const LIT = [
  ['setup/far-origin', { centre: 2e6 }],
  ['stale/light', { map: { ageFrames: 9 }, light: { movedAgo: 2 } }],
  ['missing/sides', { map: { half: 0.01 } }],
  ['missing/far', { map: { far: 8.5 } }],
  ['missing/near', { map: { near: 8.5 } }],
  ['missing/layers', { object: { layersMask: 2 } }],
  ['missing/face', { draw: { shadowSide: 'back' } }],
  ['missing/culled', { object: { drawnAgo: [null] } }],
  ['missing/group-cast-flag', { object: { drawnAgo: [null], flaggedGroups: { castShadow: GROUP } } }],
  ['stale/caster', { map: { ageFrames: 9 }, object: { changedAgo: 2, drawnAgo: [9] } }],
  ['detachment/depth-bias', { map: { depthBias: 0.2 } }],
  ['detachment/normal-bias', { map: { normalBiasMetres: 3 } }],
  ['missing/cast-shadow-node', { draw: { opacity: 'authored' } }],
  ['stale/returned-pose', { object: { isBackUnnoticed: true } }],
  ...TRAPS.map((shapeTrap) => [`parity/${shapeTrap}`, { object: { shapeTrap } }]),
  ['parity/receiver-position', { receiver: { movesLookup: true } }],
  ['stale/caster', { map: { ageFrames: 9 }, object: { isShaderDriven: true, drawnAgo: [9] } }],
  [
    'missing/culled',
    { light: { maps: [sunMap(), sunMap()] }, object: { cullSphere: { centre: [9, 9, 9], radius: 1 } } },
  ],
  ['missing/joint', room('back')],
  ['missing/thin-joint', room('both')],
  ['missing/bleed', { light: { filter: 'vsm' } }],
  ['detachment/bias-node', { map: { depthBias: null } }],
  ['parity/deformation', { object: { isShaderDriven: true } }],
  ['parity/alpha', { draw: cutOut('alpha') }],
  ['missing/unexplained', {}],
  ['coarse/spot-angle', { map: { size: 2 }, settings: { angle: Math.PI / 2, focus: 1 } }],
  ['missing/target-left-behind', { map: { near: 8.5 }, light: { target: [-90, -90, 0] } }],
].map(([cause, scene]) => [cause, { rendered: absent, ...scene }]);

const DARK = [
  ['setup/far-origin', { ...STAIN, centre: 2e6 }],
  ['stale/light', { ...STAIN, map: { ageFrames: 9 }, light: { movedAgo: 2 } }],
  ['missing/reversed-far', { ...STAIN, map: { far: 11 }, light: { reversedDepth: true } }],
  ['acne/bias', { ...STIPPLE, map: { normalBiasMetres: 0 }, receiver: { casts: true, castsLitFaces: true } }],
  ['acne/precision', { ...STIPPLE, map: { far: 1e7 }, receiver: { casts: true, castsLitFaces: true } }],
  [
    'detachment/normal-bias',
    { rendered: (point) => Number(!isInSquare(point) && !isInSquare(point, 1)), map: { normalBiasMetres: 1 } },
  ],
  ['stale/caster', { ...STAIN, map: { ageFrames: 9 }, object: { changedAgo: 2, drawnAgo: [9], places: OVER_STAIN } }],
  ['parity/glass', { ...ROOF, draw: { opacity: 'clear' } }],
  ['parity/glass', { ...ROOF, draw: { ...cutOut('blend'), blends: true }, opacity: 0.12 }],
  ...CUT_OUTS.map((kind) => [`parity/${kind}`, { draw: cutOut(kind), opacity: DISCARDED }]),
  ['stale/returned-pose', { ...STAIN, object: { isBackUnnoticed: true, changedAgo: 0, places: OVER_STAIN } }],
  ['parity/lod', { ...STAIN, object: { shapeTrap: 'lod' } }],
  [
    'stale/caster',
    { ...STAIN, map: { ageFrames: 9 }, object: { isShaderDriven: true, drawnAgo: [9], places: OVER_STAIN } },
  ],
  ['parity/receiver-position', { ...STAIN, receiver: { movesLookup: true } }],
  ['acne/bias', { ...STAIN, map: { depthBias: -0.01 }, receiver: { casts: true } }],
  ['detachment/normal-bias', { ...STAIN, map: { normalBiasMetres: 0.2 } }],
  ['acne/bias', { ...STIPPLE, receiver: { casts: true } }],
  ['parity/deformation', { ...STAIN, object: { isShaderDriven: true, places: OVER_STAIN } }],
  ['acne/bias', { ...STIPPLE, quads: [slab(), slab({ half: 4, height: -0.01 })] }],
  ['parity/unseen', STAIN],
  ['setup/logarithmic-depth', { ...STAIN, map: { logDepthRange: 3 }, settings: { renderer: 'webgl' } }],
  [
    'acne/no-normals',
    { ...STIPPLE, receiver: { casts: true, castsLitFaces: true, hasNormals: false }, settings: { renderer: 'webgl' } },
  ],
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
  ['setup/compiled-without', { ...UNREAD, receiver: { declines: 'shader' } }],
  ['setup/shadows-disabled', { ...UNREAD, receiver: { declines: 'shader' }, settings: { isEnabled: false } }],
  ['missing/unlit-receiver', { ...UNREAD, receiver: { declines: 'material' } }],
  [
    'missing/group-receive-flag',
    { ...UNREAD, receiver: { declines: 'flag' }, ground: { flaggedGroups: { receiveShadow: GROUP } } },
  ],
];

const ALL = [...LIT, ...DARK, ...WHOLE];
const total = ({ faults }) => faults.reduce((sum, { pixels }) => sum + pixels, 0);

test.each(ALL)('%s is found, is told, and changes no error', async (cause, scene) => {
  const result = await examine(scene);
  const [fault] = result.faults;
  expect(fault.cause).toBe(cause);

  const objects = [fault.caster ?? fault.receiver];
  const { hint, fix = [] } = advise({ ...fault, objects, groups: [], receivers: [fault.receiver] }, result);
  expect(hint).not.toMatch(/undefined|NaN|Infinity|\d{10}/);
  expect(fix.filter(({ from, to }) => from === to)).toEqual([]);

  const unexplained = await examine({ ...scene, causes: new Map() });
  expect(total(unexplained)).toBeCloseTo(total(result));
  expect(unexplained.wrongShadows.length).toBe(result.wrongShadows.length);
});

test('every cause has a case here, or a recorded sample', () => {
  const recorded = [
    'setup/area-light',
    'setup/no-casters',
    'setup/enclosed-light',
    'missing/underground',
    'missing/cast-flag',
    'missing/catcher-edge',
    'acne/back-face',
  ];
  const tested = new Set(ALL.map(([cause]) => cause));
  expect([...CAUSES.keys()].filter((cause) => !tested.has(cause))).toEqual(recorded);
});

// A sample as a page would give it, made without one: a ground seen from above, a sun at 45°, and flat casters.
import { explainSample, measureSample } from '../../src/truth/examine-sample.ts';
import { explain } from '../../src/truth/explain/faults.ts';
import { CAUSES } from '../../src/truth/explain/registry.ts';
import { castersOf } from '../../src/truth/rays/casters.ts';
import { Tracer } from '../../src/truth/rays/tracer.ts';

const SIZE = 96;
const S = Math.SQRT1_2;
const UP_16 = 0x80008000;
const UP_6 = (32 << 6) | 32;
const [LIT_LEVEL, DARK_LEVEL] = [200, 80];

/** The sun stands 10 m from the origin. */
export function sunMap({ half = 8, size = 1024, near = 1, far = 20, ...facts } = {}) {
  const span = far - near;
  const worldToClip = [
    0,
    -S / half,
    -S / span,
    0,
    0,
    S / half,
    -S / span,
    0,
    1 / half,
    0,
    0,
    0,
    0,
    0,
    (10 - near) / span,
    1,
  ];
  const map = { name: 'map', worldToClip, width: size, height: size, supportTexels: 2.4, depthBias: 0 };
  return { ...map, normalBiasMetres: 0.02, ageFrames: 0, ...facts };
}

/** A level square that faces up, by the shadow that it casts. */
export const slab = ({ x = 0, z = 0, half = 1, height = 2 } = {}) =>
  [
    [-1, -1],
    [-1, 1],
    [1, 1],
    [1, -1],
  ].map(([u, v]) => [x + height + u * half, height, z + v * half]);

export const isInSquare = ([x, , z], centre = 0, half = 1) => Math.abs(x - centre) < half && Math.abs(z) < half;

const objectFacts = (name, facts) => ({
  name,
  groups: [],
  path: [0],
  flaggedGroups: {},
  material: { shadowSide: null, alphaTest: 0 },
  scale: [1, 1, 1],
  layersMask: 1,
  isBackUnnoticed: false,
  places: [{ centre: [2, 2, 0], radius: 1.5 }],
  isPresent: true,
  isShaderDriven: false,
  isUntraceable: false,
  drawnAgo: [0],
  ...facts,
});

/**
 * Object 0 is the ground, 8 m wide, and object 1 owns the `quads`. By default its shadow is the 2 m square at the origin.
 * `rendered` gives the visibility at a point of the ground.
 */
export function sampleOf({
  rendered = (point) => Number(!isInSquare(point)),
  quads = [slab()],
  levels = [LIT_LEVEL, DARK_LEVEL],
  centre = 0,
  ...parts
} = {}) {
  const words = new Uint32Array(SIZE * SIZE * 4);
  const depths = new Float32Array(words.buffer);
  const colours = [0, 1, 2].map(() => new Uint8Array(SIZE * SIZE * 3));
  for (let pixel = 0; pixel < SIZE * SIZE; pixel++) {
    const [x, z] = [pixel % SIZE, Math.floor(pixel / SIZE)].map((at) => ((at + 0.5) / SIZE) * 8 - 4);
    const visibility = rendered([x, 0, z], pixel);
    depths[pixel * 4] = 20 + (parts.slope ?? 0) * z;
    words.set(
      [1 | (UP_6 << 20), UP_16, Number.isNaN(visibility) ? 0 : 1 + Math.round(254 * visibility)],
      pixel * 4 + 1,
    );
    const shades = Number.isNaN(visibility) ? [1, 1, 1] : [visibility, 1, 0];
    for (const [index, shade] of shades.entries())
      colours[index].fill(levels[1] + shade * (levels[0] - levels[1]), pixel * 3, pixel * 3 + 3);
  }
  const map = sunMap(parts.map);
  map.worldToClip[12] -= centre / (parts.map?.half ?? 8);
  const { half = 8, size = 1024, near = 1, far = 20 } = parts.map ?? {};
  const sides = { visibleSide: 'front', shadowSide: 'both' };
  return {
    surface: {
      width: SIZE,
      height: SIZE,
      layers: [words],
      viewport: [0, 0, SIZE, SIZE],
      projection: [0.25, 0, 0, 0, 0, 0.25, 0, 0, 0, 0, -0.02, 0, 0, 0, 0, 1],
      viewToWorld: [1, 0, 0, 0, 0, 0, -1, 0, 0, 1, 0, 0, 0, 20, centre, 1],
    },
    colours: { shaded: colours[0], lights: [{ lit: colours[1], dark: colours[2] }] },
    receivers: [
      {
        object: 0,
        isLitBy: [true],
        isScattered: false,
        isCatcher: false,
        hasNormals: true,
        casts: false,
        castsLitFaces: false,
        movesLookup: false,
        ...parts.receiver,
      },
    ],
    objects: [
      objectFacts('ground', { drawnAgo: [null], places: [], ...parts.ground }),
      objectFacts('slab', parts.object),
    ],
    lights: [
      {
        name: 'sun',
        type: 'directional',
        topology: 'single',
        filter: 'pcf',
        position: [10 * S, 10 * S, centre],
        towardsLight: [S, S, 0],
        range: 0,
        shadowIntensity: 1,
        reversedDepth: false,
        maps: [map],
        isOn: true,
        layersMask: 1,
        box: { left: -half, right: half, bottom: -half, top: half, near, far },
        settings: {
          path: [2],
          mapSize: [size, size],
          bias: 0,
          normalBias: map.normalBiasMetres,
          radius: 1,
          layersMask: 1,
          highPrecision: false,
          ...parts.settings,
        },
        ...parts.light,
      },
    ],
    up: parts.up ?? [0, 1, 0],
    nonCasters: { origin: [0, 0, 0], positions: new Float32Array(), corners: new Uint32Array(), shapes: [], draws: [] },
    geometry: {
      origin: [0, 0, centre],
      positions: Float32Array.from(quads.flat(2)),
      corners: Uint32Array.of(0, 1, 2, 0, 2, 3),
      shapes: [{ firstCorner: 0, cornerCount: 6, vertexCount: 4 }],
      draws: [
        {
          object: 1,
          shape: 0,
          firstVertex: 0,
          instanceCount: quads.length,
          opacity: 'solid',
          blends: false,
          isMirrored: false,
          ...sides,
          ...parts.draw,
        },
      ],
    },
  };
}

/** Every fragment of a `shader` caster answers with this opacity. */
export const tracerOf = (sample, opacity = 1) =>
  new Tracer(castersOf(sample.geometry), {
    ask: async (questions) => new Float32Array(questions.length / 6).fill(opacity),
  });

export const examined = async (sample) => explainSample(sample, await measureSample(sample, tracerOf(sample)));

/** What the sun's measure and explanation come to. */
export async function examine({ opacity, causes = CAUSES, ...description } = {}) {
  const sample = sampleOf(description);
  const [measure] = await measureSample(sample, tracerOf(sample, opacity));
  return explain(measure, causes).result;
}

export const blurred = (distance, metres) => Math.min(1, Math.max(0, 0.5 + distance / metres));

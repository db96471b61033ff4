import { describe, expect, test } from 'vitest';
import { blurred, examine, isInSquare, slab } from '../../../test/support/truth-sample.ts';

const absent = () => 1;
const faultsOf = async (scene) => (await examine(scene)).faults;
const howWrong = async (scene) => (await examine(scene)).wrongShadows.map(({ how }) => how);

/** An upright wall at x = 1, whose shadow reaches x = -2. */
const wall = (half) => [
  [1, 0, -half],
  [1, 0, half],
  [1, 3, half],
  [1, 3, -half],
];
const withGap = (half, metres) => ({
  quads: [wall(half)],
  rendered: ([x, , z]) => Number(x > 1 - metres || x < -2 || Math.abs(z) > half),
});

describe('no error', () => {
  test('an exact shadow', async () => {
    expect(await examine()).toMatchObject({ faults: [], error: 0, checked: 96 * 96, shadowed: 24 * 24, unchecked: 0 });
  });

  test('a change of no colour, and a faint one counts for less', async () => {
    expect(await faultsOf({ rendered: absent, levels: [255, 252] })).toEqual([]);
    const [[faint], [plain]] = [
      await faultsOf({ rendered: absent, levels: [255, 245] }),
      await faultsOf({ rendered: absent }),
    ];
    expect(faint.pixels / plain.pixels).toBeCloseTo((7 / 29) ** 2, 2);
  });

  test('a shadow too faint to fail by itself', async () => {
    expect(await howWrong({ rendered: absent, levels: [255, 246] })).toEqual([]);
    expect(await howWrong({ rendered: absent, levels: [255, 235] })).toEqual(['mostly-wrong']);
  });

  test("the grain of a filter of the app's own, which a plain filter would not have", async () => {
    const rendered = (point) => (isInSquare(point) ? (Math.sin(999 * point[0] * point[2]) > 0.8 ? 0.3 : 0) : 1);
    const grainy = (filter) => ({ rendered, light: { filter }, map: { ageFrames: 0 } });
    expect(await faultsOf(grainy('custom'))).toEqual([]);
    expect(await faultsOf(grainy('pcf'))).not.toEqual([]);
  });

  test('a pixel of such a penumbra whose samples all missed the blocker', async () => {
    const rendered = (point) => (isInSquare(point) ? (Math.sin(999 * point[0] * point[2]) > 0 ? 1 : 0.5) : 1);
    const soft = { light: { filter: 'custom' }, map: { ageFrames: 0, supportTexels: 25 } };
    expect(await faultsOf({ ...soft, rendered })).toEqual([]);
    expect(await faultsOf({ ...soft, rendered: absent })).not.toEqual([]);
  });

  test('a surface that is dimmed evenly and a little, unlike one that is striped or dimmed much', async () => {
    const dimmed = (visibility, levels) => ({
      levels,
      rendered: (point) => (isInSquare(point) ? 0 : visibility(point)),
    });
    const [even, striped] = [() => 0.5, ([x]) => (Math.sin(20 * x) > 0 ? 0.5 : 1)];
    expect(await faultsOf(dimmed(even, [200, 170]))).toEqual([]);
    expect((await faultsOf(dimmed(striped, [200, 170])))[0].pixels).toBeGreaterThan(300);
    expect((await faultsOf(dimmed(even, [200, 80])))[0].pixels).toBeGreaterThan(3000);
  });

  test('a wide blur that was chosen on a fine map, which is counted', async () => {
    const rendered = ([x, , z]) => blurred(Math.max(Math.abs(x), Math.abs(z)) - 1, 1.2);
    const { faults, excused } = await examine({ map: { supportTexels: 60 }, rendered });
    expect(faults).toEqual([]);
    expect(excused.filter).toBeGreaterThan(100);
  });

  test('a slight shift, unlike a large one', async () => {
    const shifted = (metres) => ({ rendered: (point) => Number(!isInSquare(point, metres)) });
    expect(await faultsOf(shifted(0.09))).toEqual([]);
    expect(await faultsOf(shifted(0.4))).not.toEqual([]);
  });

  test('a line of one pixel at a foot', async () => {
    expect(await faultsOf({ ...withGap(9, 0.09), map: { size: 256 } })).toEqual([]);
  });

  test('shadows that are all equally pale', async () => {
    expect(await faultsOf({ rendered: (point) => (isInSquare(point) ? 0.6 : 1) })).toEqual([]);
  });

  test('a smooth fade towards the side of the map, unlike a cut', async () => {
    const fading = (metres) => ({
      quads: [-3, -1, 1, 3].map((z) => slab({ z })),
      rendered: ([x, , z]) => (Math.abs(x) > 1 ? 1 : blurred(Math.abs(z) - 2.5, metres)),
    });
    expect(await faultsOf(fading(1.5))).toEqual([]);
    expect(await faultsOf(fading(0.1))).not.toEqual([]);
  });

  test('a shadow under lines, which rays cannot meet', async () => {
    const object = { isUntraceable: true, places: [{ centre: [-0.8, 2, 0], radius: 1.5 }] };
    expect(
      await faultsOf({ object, rendered: (point) => Number(!isInSquare(point) && !isInSquare(point, -2.8, 0.8)) }),
    ).toEqual([]);
  });

  test('a half-transparent caster may cast a full shadow or a pale one, but not half of one, or none', async () => {
    const pane = (rendered) => ({ draw: { opacity: 'shader', cutOut: 'blend', blends: true }, opacity: 0.6, rendered });
    for (const shade of [0, 0.4])
      expect(await examine(pane((point) => (isInSquare(point) ? shade : 1)))).toMatchObject({
        faults: [],
        unchecked: 0,
        shadowed: 24 * 24,
      });
    expect(await faultsOf(pane((point) => Number(!isInSquare(point) || point[2] > 0)))).not.toEqual([]);
    expect(await faultsOf(pane(() => 1))).not.toEqual([]);
  });

  test('a castShadowNode is judged by where its shadow falls', async () => {
    const tinted = (centre) => ({
      draw: { opacity: 'authored' },
      rendered: (point) => (isInSquare(point, centre) ? 0.7 : 1),
    });
    expect(await examine(tinted(0))).toMatchObject({ faults: [], unchecked: 0 });
    expect(await faultsOf(tinted(-1))).not.toEqual([]);
  });

  test('grass may go without shadows', async () => {
    const result = await examine({ rendered: () => Number.NaN, receiver: { declines: 'flag', isScattered: true } });
    expect(result).toMatchObject({ faults: [], shadowless: [] });
  });
});

describe('each shadow by itself', () => {
  test('a small one that is absent is mostly wrong, whatever else is right', async () => {
    const quads = [slab({ half: 2 }), slab({ x: 3, z: 3, half: 0.17 })];
    expect(await howWrong({ quads, rendered: (point) => Number(!isInSquare(point, 0, 2)) })).toEqual(['mostly-wrong']);
  });

  test('one that starts away from its caster has left it, though nearly all of it is right', async () => {
    expect(await howWrong(withGap(0.4, 0.25))).toEqual(['detached']);
  });

  test.each(['proxy', 'authored'])('that of a %s caster is missed where the map cuts it off', async (opacity) => {
    const rendered = (point) => (isInSquare(point) && Math.abs(point[2]) < 0.4 ? 0 : 1);
    expect((await faultsOf({ draw: { opacity }, map: { half: 0.4 }, rendered }))[0].cause).toBe('missing/sides');
  });

  test('a thin one that is gone is an error, though all of it lies beside its edges', async () => {
    const rail = [-0.09, 0.09].flatMap((x, end) => [-3, 3].map((z) => [2 + x, 2, end ? -z : z]));
    expect(await howWrong({ quads: [rail], rendered: absent })).toEqual(['mostly-wrong']);
  });
});

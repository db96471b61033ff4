import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { openBrowser } from '../../support/node-browser.ts';

const browser = await openBrowser(new URL('./page.js', import.meta.url));
afterAll(() => browser.close());

function expectTrue(verdicts, tolerance = 0) {
  for (const [name, { shadowed, wrong }] of Object.entries(verdicts)) {
    expect(shadowed, name).toBeGreaterThan(50);
    expect(wrong, name).toBeLessThanOrEqual(tolerance * shadowed);
  }
}

describe('against traced rays', () => {
  test.each([
    [185, 'webgpu', {}],
    [185, 'webgpu', { reversed: true }],
    [186, 'webgpu', { logarithmic: true }],
    [187, 'webgpu', { reversed: true }],
    [188, 'webgpu', {}],
    [185, 'webgl', {}],
    [186, 'webgl', {}],
    [187, 'webgl', { reversed: true }],
    [188, 'webgl', {}],
    [186, 'compatibility', {}],
    [186, 'android', { reversed: true }],
    [188, 'android compatibility', {}],
  ])(
    'r%i, %s, %o: each light is right from the first frame, rests, and leaks nothing',
    async (revision, device, options) => {
      const { first, edited, resized, ...rest } = await browser.call(revision, 'threeLights', options, device);
      for (const verdicts of [first, edited, resized]) expectTrue(verdicts);
      expect(rest).toEqual({ stillDraws: 0, maps: ['320 x 1', '320 x 6', '640 x 1'], leaked: 0 });
    },
  );

  test('a distance alone is enough at any scale, under any sun, through any camera', async () => {
    const verdicts = await browser.call(185, 'anyWorld');
    expectTrue(verdicts, 0.02);
    expect(verdicts['a caster 500 m towards the sun'].shadowed).toBeGreaterThan(verdicts.level.shadowed);
  });
});

test.each([
  [185, 'webgpu', false],
  [188, 'webgpu', true],
  [185, 'webgl', false],
])('r%i, %s, reversed %s: the picture survives what apps do around the node', async (revision, device, reversed) => {
  const { passesWhileCompiling, changed, shadowed, leaked } = await browser.call(
    revision,
    'hosts',
    { reversed },
    device,
  );
  expect(Object.entries(changed).filter(([, pixels]) => pixels > 0)).toEqual([]);
  expect(shadowed[0]).toBeGreaterThan(300);
  expect({ passesWhileCompiling, unreceived: shadowed[1], leaked }).toEqual({
    passesWhileCompiling: 0,
    unreceived: 0,
    leaked: 0,
  });
});

test('100 km out, a wide kernel gives the same picture wherever the cascades sit', async () => {
  const { changedShare, placements } = await browser.call(185, 'shimmer', { origin: [1e5, 0, 1e5], radius: 8 });
  expect(placements).toBeGreaterThan(2);
  expect(changedShare).toBeLessThan(1e-4);
});

describe('filtering', () => {
  test.each(['webgpu', 'webgl'])(
    '%s: the penumbra widens with the distance of the blocker, up to the radius',
    async (device) => {
      const { rising, beyondRadius, plainPcf } = await browser.call(185, 'penumbra', {}, device);
      for (const light of ['sun', 'spot']) {
        const [low, middle, high] = rising.map((widths) => widths[light]);
        expect(middle).toBeGreaterThan(2.5 * low);
        expect(high).toBeGreaterThan(1.7 * middle);
        for (const widths of beyondRadius) expect(Math.abs(widths[light] - plainPcf[light])).toBeLessThanOrEqual(2);
      }
    },
  );

  test("a point light's penumbra crosses the edge of a face with no seam", async () => {
    const { largestStep, penumbraPixels, darkestOpen, lightestCovered } = await browser.call(185, 'cubeEdge');
    expect(penumbraPixels).toBeGreaterThan(20);
    expect(largestStep).toBeLessThan(0.02);
    expect([darkestOpen, lightestCovered]).toEqual([1, 0]);
  });

  test.each([
    [185, 'webgpu', false],
    [188, 'webgpu', true],
    [185, 'webgl', false],
  ])(
    'r%i, %s, reversed %s: the march closes a lifted contact, and paints no halo',
    async (revision, device, reversed) => {
      const { foot, passes, openPixels, haloPixels } = await browser.call(revision, 'contact', { reversed }, device);
      expect(foot.on).toBeLessThan(0.2);
      expect([foot.off, foot.uncast]).toEqual([1, 1]);
      expect(openPixels).toBeGreaterThan(20_000);
      expect(haloPixels).toBe(0);
      expect(passes).toEqual({ first: 1, still: 0, afterEdit: 1 });
    },
  );
});

describe('redrawing', () => {
  const NOTHING = { sun: [], spot: [], point: [], passes: 0, draws: 0 };
  const after = {};
  beforeAll(async () => {
    Object.assign(after, await browser.call(185, 'redraws'));
  });

  test.each(['still', 'nudge', 'viewState', 'bias', 'receiver', 'gizmos', 'probe'])('%s: nothing is drawn', (name) => {
    expect(after[name]).toEqual(NOTHING);
  });

  test('a camera redraws cascades alone, and a light its own maps', () => {
    expect(after.jump).toMatchObject({ spot: [], point: [], sun: expect.arrayContaining([0, 1]) });
    expect(after.sunTurned).toMatchObject({ sun: [0, 1, 2, 3], passes: 4 });
    expect(after.spotMoved).toMatchObject({ spot: [0], passes: 1 });
    expect(after.needsUpdate).toMatchObject({ spot: [0], passes: 1 });
    expect(after.pointMoved).toMatchObject({ point: [0, 1, 2, 3, 4, 5], passes: 6 });
  });

  test('a caster redraws its own texels of the maps that see it', () => {
    expect(after.farCaster).toMatchObject({ sun: [2, 3], spot: [], point: [5], passes: 3 });
    expect(Math.max(...after.farTexels)).toBeLessThan(256 ** 2 / 10);
  });

  test('after random edits, the cached picture is the fresh one', () => {
    expect(after.stalePixels).toEqual([0, 0, 0]);
  });

  test("a shadow's intensity is its own light's", () => {
    expect(after.darkest.sun).toBe(0);
    expect(after.darkest.spot).toBeCloseTo(0.75, 1);
  });

  test('the status counts the draws that the GPU saw, and calls its time CPU time', () => {
    const { line, draws } = after.status;
    expect(draws[0] + draws[1] + draws[2]).toBe(after.first.draws);
    expect(line).toMatch(
      /^cascades 4 \| updated 4 \| draws \d+ \| casters 24 \| PCSS radius 1 \| contact 0.12 m \(draws \d+\) \| CPU recording [\d.]+ ms$/,
    );
  });

  test('the pass budget defers fairly, and a deferred map keeps its matrix', async () => {
    const { first, kept, deferred, farShadow, farChanged, busy, catchingUp } = await browser.call(185, 'budget');
    expect(first.passes).toBe(5);
    expect({ kept, deferred, farChanged }).toEqual({ kept: [false, false, true, true], deferred: 2, farChanged: 0 });
    expect(farShadow).toBeGreaterThan(0);
    expect(busy.map(({ passes }) => passes)).toEqual(Array(10).fill(2));
    for (let frame = 0; frame + 3 <= busy.length; frame++) {
      const drawn = busy.slice(frame, frame + 3).flatMap(({ sun, spot }) => [...sun, ...spot.map(() => 'spot')]);
      expect(new Set(drawn)).toEqual(new Set([0, 1, 2, 3, 'spot']));
    }
    expect(catchingUp).toEqual([2, 1, 0, 0]);
  });
});

test('the tint shows the four cascades in order, with no new shader', async () => {
  const { bands, programs } = await browser.call(185, 'tint');
  expect(bands).toEqual(['red', 'green', 'blue', 'yellow']);
  expect(programs[1]).toBe(programs[0]);
});

test.each([185, 188])("r%i: with VSM each light gets three's own shadow, and one warning", async (revision) => {
  const { warnings, darkened, records } = await browser.call(revision, 'withVsm');
  expect(warnings).toEqual(Array(3).fill(expect.stringContaining("with VSM three's own shadow takes over")));
  expect(Math.min(...darkened)).toBeGreaterThan(30);
  expect(records).toBe(0);
});

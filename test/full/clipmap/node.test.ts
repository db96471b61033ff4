import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { openBrowser } from '../../support/node-browser.ts';

let browser: Awaited<ReturnType<typeof openBrowser>>;
beforeAll(async () => {
  browser = await openBrowser(new URL('./scenarios.js', import.meta.url));
});
afterAll(() => browser.close());

/** The rays skip each shadow's outermost pixel; a coarse texel can still reach a few beyond it. */
function expectRightShadows({ shadowed, wrong }, name) {
  expect(shadowed, name).toBeGreaterThan(30);
  expect(wrong / shadowed, name).toBeLessThan(0.025);
}

describe('ClipmapShadowNode', () => {
  it.each([
    [185, 'webgpu', false, 'array'],
    [185, 'webgpu', true, 'portable'],
    [186, 'webgpu', true, 'array'],
    [187, 'webgpu', false, 'array'],
    [188, 'webgpu', false, 'portable'],
    [188, 'webgpu', true, 'array'],
    [185, 'webgl', false, 'array'],
    [186, 'webgl', true, 'array'],
    [187, 'webgl', false, 'portable'],
    [188, 'webgl', true, 'array'],
    [185, 'compatibility', false, 'array'],
    [188, 'compatibility', true, 'portable'],
    [187, 'android', false, 'array'],
  ])(
    'agrees with rays through its whole life on r%i, %s, reversed %s, %s path',
    async (revision, device, reversed, path) => {
      const { stages, ...facts } = await browser.call(revision, 'life', { reversed, options: { path } }, device);
      for (const [stage, verdict] of Object.entries(stages)) expectRightShadows(verdict, stage);
      expect(facts).toEqual({
        stillDraws: 0,
        settledDraws: 0,
        sizes: [320],
        stillAttached: true,
        liveTextures: 0,
        restored: true,
      });
    },
  );

  it('notices every dirty cause by itself, and redraws for nothing else', async () => {
    const { results, idle } = await browser.call(185, 'causes');
    for (const [cause, { changed, stale, drawsAfter }] of Object.entries(results)) {
      expect(changed, cause).toBeGreaterThan(100);
      expect(stale, cause).toBe(0);
      expect(drawsAfter > 0, cause).toBe(
        ['shader position', 'shader drift', 'opaque shader mask', 'render hook'].includes(cause),
      );
    }
    for (const [edit, draws] of Object.entries(idle)) expect(draws, edit).toBe(0);
  });

  it.each([
    [186, 'webgpu', false, [1, 2, 3]],
    [187, 'webgpu', true, [4, 5, 6]],
    [185, 'webgl', false, [7, 8]],
  ])(
    'equals a fresh cache after random moves and edits on r%i, %s, reversed %s',
    async (revision, device, reversed, seeds) => {
      const outcomes = await browser.call(revision, 'wander', { seeds, reversed }, device);
      for (const { seed, shadowed, stale } of outcomes) {
        expect(shadowed, `seed ${seed}`).toBeGreaterThan(100);
        expect(stale, `seed ${seed}`).toBe(0);
      }
      expect(outcomes.some(({ deferred }) => deferred > 0)).toBe(true);
    },
  );

  it('is stable 100 km out, and draws nothing for a rebase', async () => {
    const { rays, ...rest } = await browser.call(185, 'farFromOrigin');
    expectRightShadows(rays, 'far out');
    expect(rest).toEqual({ shimmer: [0, 0, 0, 0, 0, 0], rebaseDraws: 0, rebaseChanged: 0 });
  });

  it('falls through to a coarser level when overloaded, and recovers', async () => {
    const { results, ...end } = await browser.call(188, 'overload');
    for (const [shock, { during, invalidCoverage, later }] of Object.entries(results)) {
      expectRightShadows(during, shock);
      expect(invalidCoverage, shock).toBeGreaterThan(0.5);
      expect(later, shock).toBe(0);
    }
    expect(end).toEqual({ finalDebt: 0, stale: 0 });
  });

  it.each([
    [185, 'webgpu'],
    [188, 'webgpu'],
    [188, 'webgl'],
  ])('merges the draws of like casters on r%i, %s, and changes no shadow', async (revision, device) => {
    for (const [kind, { shadowed, ...rest }] of Object.entries(await browser.call(revision, 'merging', {}, device))) {
      expect(shadowed, kind).toBeGreaterThan(60);
      expect(rest, kind).toEqual({ isMerged: kind !== 'a uniform for each object', differing: 0 });
    }
  });

  it('follows a turning sun with its fine levels first, and catches up at rest', async () => {
    const { redraws, rays, ...rest } = await browser.call(185, 'turningSun');
    expect(redraws).toEqual(redraws.toSorted((a, b) => b - a));
    expect(redraws.at(-1)).toBeGreaterThan(2);
    expect(redraws.at(-1)).toBeLessThan(10);
    expectRightShadows(rays, 'turning');
    expect(rest).toEqual({ debt: 0, staleAtRest: 0 });
  });

  it('draws a mover only into the levels that show its shadow, and follows the camera with that', async () => {
    const steps = await browser.call(185, 'moverLevels');
    for (const { shadowed, differing, levels } of steps) {
      expect(shadowed).toBeGreaterThan(5);
      expect(differing).toBe(0);
      expect(levels).toBeLessThan(4);
    }
  });

  it('lights a thin slab evenly, and lets little light in at the foot of a thin wall', async () => {
    const { slab, foot } = await browser.call(185, 'thinParts');
    expect(slab).toBeGreaterThan(0.9);
    expect(foot).toBeLessThan(0.7);
  });

  it.each([185, 188])('takes up a wider filter and a normal bias at once on r%i', async (revision) => {
    const { results, radius } = await browser.call(revision, 'retuned');
    for (const [name, { changed, late }] of Object.entries(results)) {
      expect(changed, name).toBeGreaterThan(20);
      expect(late, name).toBe(0);
    }
    expect(radius).toEqual({ value: 2, writable: true, enumerable: true, configurable: true });
  });

  it('follows hints, chunk generations and explicit bounds', async () => {
    expect(await browser.call(185, 'hints')).toEqual({
      drawn: {
        'edit in a chunk': [],
        'same generation': [],
        'next generation': ['map'],
        'bounds far away': [],
        bounds: ['map'],
        'dynamic hint': ['map', 'overlay'],
        'dynamic caster in a chunk': ['overlay'],
        'chunk removed': [],
        'chunk back': ['overlay'],
      },
      stale: 0,
    });
  });

  it('is right with other options, cameras and renderers', async () => {
    const results = await browser.call(185, 'surroundings');
    for (const [setup, verdict] of Object.entries(results)) expectRightShadows(verdict, setup);
  });

  it('leaves no acne on the far side of a toon material', async () => {
    const { ball, dark } = await browser.call(185, 'toonBall');
    expect(ball).toBeGreaterThan(2000);
    expect(dark).toBeLessThan(5);
  });

  it.each([185, 188])(
    "hands VSM and transmitted colour to three's own shadow on r%i, with one warning",
    async (revision) => {
      for (const [wanted, { warnings, ...verdicts }] of Object.entries(await browser.call(revision, 'handOver'))) {
        expect(warnings).toEqual([
          `ClipmapShadowNode caches depth alone, so with ${wanted} three's own shadow takes over.`,
        ]);
        for (const [stage, verdict] of Object.entries(verdicts)) expectRightShadows(verdict, `${wanted}, ${stage}`);
      }
    },
  );

  it("makes do with what a player's device and screen allow", async () => {
    const { sizes, ...verdicts } = await browser.call(185, 'constrained', {}, 'android compatibility');
    for (const [setup, verdict] of Object.entries(verdicts)) expectRightShadows(verdict, setup);
    expect(sizes).toEqual([4096]);
  });

  it('refuses a map that is not square', async () => {
    await expect(browser.call(185, 'oblong')).rejects.toThrow('256 x 128');
  });
});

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
    [185, false, 'array'],
    [185, true, 'portable'],
    [186, true, 'array'],
    [187, false, 'array'],
    [188, false, 'portable'],
    [188, true, 'array'],
  ])('agrees with rays through its whole life on r%i, reversed %s, %s path', async (revision, reversed, path) => {
    const { stages, ...facts } = await browser.call(revision, 'life', { reversed, options: { path } });
    for (const [stage, verdict] of Object.entries(stages)) expectRightShadows(verdict, stage);
    expect(facts).toEqual({
      stillDraws: 0,
      settledDraws: 0,
      sizes: [320],
      stillAttached: true,
      liveTextures: 0,
      restored: true,
    });
  });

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
    [186, false, [1, 2, 3]],
    [187, true, [4, 5, 6]],
  ])('equals a fresh cache after random moves and edits on r%i, reversed %s', async (revision, reversed, seeds) => {
    const outcomes = await browser.call(revision, 'wander', { seeds, reversed });
    for (const { seed, shadowed, stale } of outcomes) {
      expect(shadowed, `seed ${seed}`).toBeGreaterThan(100);
      expect(stale, `seed ${seed}`).toBe(0);
    }
    expect(outcomes.some(({ deferred }) => deferred > 0)).toBe(true);
  });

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

  it.each([185, 188])('merges the draws of like casters on r%i, and changes no shadow', async (revision) => {
    for (const [kind, { shadowed, ...rest }] of Object.entries(await browser.call(revision, 'merging'))) {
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

  it('refuses what it cannot draw, and says why', async () => {
    expect(await browser.call(185, 'refusals')).toEqual({
      vsm: expect.stringContaining('VSM is not supported'),
      transmitted: expect.stringContaining('transmitted colour is not supported'),
      oblong: expect.stringContaining('256 x 128'),
      soft: expect.stringContaining('cannot nest'),
    });
  });
});

import { beforeAll, expect, it } from 'vitest';
import { caseOf, failuresOf, fixture, project, sceneCalling, shadowcheck } from '../support/cli.ts';

const BROKEN = {
  early: 'cache/published-before-render',
  liar: 'cache/commit-without-pass',
  unlogged: 'cache/pass-without-commit',
  uncommitted: 'cache/pass-without-commit',
  'off-grid': 'cache/off-grid',
  stale: 'cache/stale-sampled',
  blind: 'cache/stale-sampled',
  starved: 'cache/starvation',
  lagging: 'cache/debt',
  withdrawn: 'cache/invalid-coverage',
};
const FOLLOWERS = ['none', ...Object.keys(BROKEN)];

let result: Awaited<ReturnType<typeof shadowcheck>>;
beforeAll(async () => {
  const folder = project({
    ...Object.fromEntries(
      FOLLOWERS.map((fault) => [`${fault}.js`, sceneCalling('cache/follower.js', 'buildFollower', fault)]),
    ),
    'city.js': `import { buildCityFlight } from ${JSON.stringify(fixture('city-flight.js'))};
      export default () => {
        const city = buildCityFlight({ buildings: 150, movers: 3 });
        return { ...city, moveCamera: ({ time }) => city.moveCamera({ time: 8 * time }) };
      };`,
    'shadowcheck.config.json': {
      topologies: { small: { kind: 'clipmap', mapSize: { label: 'Authored', value: 256 } } },
      scenes: {
        ...Object.fromEntries(FOLLOWERS.map((fault) => [fault, { source: `./${fault}.js` }])),
        city: { source: './city.js', topologies: ['small'] },
        uncached: { source: './city.js', frames: 2 },
      },
      frames: 24,
    },
  });
  result = await shadowcheck(folder, ['run', '--check', 'cache', '--size', '128x72']);
});

it.each(Object.entries(BROKEN))('fails the %s node with %s', (fault, rule) => {
  const failures = failuresOf(caseOf(result.report, fault));
  expect(failures).toContainEqual(expect.objectContaining({ rule, light: 'sun', frame: expect.any(Number) }));
  expect(result.code).toBe(1);
});

it("passes an app's own cache that keeps its log honestly", () => {
  const { verdict, numbers } = caseOf(result.report, 'none');
  expect(verdict).toBe('pass');
  expect(numbers['cache.reuse'].value).toBeGreaterThan(0.5);
});

it('passes the clipmap in flight among movers, and reports its reuse', () => {
  const { findings, numbers, details } = caseOf(result.report, 'city');
  expect(findings.map(({ rule }) => rule)).toEqual(['compare/undecided-cache']);
  expect(numbers['cache.reuse'].value).toBeGreaterThan(0.95);
  expect(numbers['cache.invalidCoverage.max'].value).toBe(0);
  expect(details.cache.lanes.some(({ name, commits }) => name.includes('overlay') && commits.length > 0)).toBe(true);
});

it('measures nothing where there is no cache', () => {
  const uncached = caseOf(result.report, 'uncached');
  expect(uncached.numbers['cache.reuse']).toBeUndefined();
  expect(failuresOf(uncached)).toEqual([]);
});

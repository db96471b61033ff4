import { describe, expect, it } from 'vitest';
import { rulesCheck } from './check.ts';

const settings = (changes = {}) => ({
  mapSize: [512, 512],
  radius: 1,
  bias: 0,
  normalBias: 0,
  near: 1,
  far: 100,
  extentMetres: [20, 20],
  hasFilterNode: false,
  hasBiasNode: false,
  hasWideMapType: false,
  autoUpdate: true,
  ...changes,
});

const sun = (changes = {}) => ({
  name: 'sun',
  type: 'directional',
  intensity: 2,
  toLight: [0, 1, 0],
  layers: 1,
  attached: 'node',
  built: 'custom',
  isAttachedBuilt: true,
  isDisposed: false,
  isRegistered: true,
  shadow: settings(),
  parts: [],
  partsTurnedDegrees: 0,
  targetLagMetres: 0,
  hasStaleProjection: false,
  ...changes,
});

const parts = [settings(), settings()];
const tiled = (resolution = [512, 512], unseenCasters = []) =>
  sun({ built: 'tile', parts, tile: { resolution, unseenCasters } });
const cascaded = (changes = {}, frustumDrift = 0) =>
  sun({ built: 'csm', parts, csm: { cascadeCount: 2, lightMargin: 20, frustumDrift }, ...changes });

function coverage(shortfalls) {
  const none = { pixels: 0, metres: 0 };
  return {
    sampledPixels: 2500,
    beyondFar: none,
    lostBeyondFar: none,
    lostBeforeNear: none,
    lostOutsideSides: none,
    ...shortfalls,
  };
}

function judge({
  lights = [sun()],
  meshes = [],
  renderer = {},
  three = '185',
  kind = 'as-authored',
  waive,
  drawnBy,
  ...part
}) {
  const evidence = rulesCheck.schema.parse({
    renderer: { shadowsEnabled: true, reversedDepth: false, transmitted: false, filter: 'pcf', ...renderer },
    moments: [{ frame: 0, lights, meshes }],
    frames: 60,
    histories: [],
    readback: { frames: 0, bytes: 0 },
    ...part,
  });
  return rulesCheck.judge(evidence, {
    evidence: { environment: { three, renderer: drawnBy }, plan: { topologyPlan: { kind } }, problems: [] },
    waived: (_, names) => waive !== undefined && names.includes(waive),
  }).findings;
}

const findingOf = (id, scene) => judge(scene).find(({ rule }) => rule === `rules/${id}`);
const verdictOf = (id, scene) => findingOf(id, scene)?.verdict ?? 'pass';

describe('on r185, r186, r187 and r188', () => {
  it.each([
    ['tile-reversed-depth', 'fail fail pass pass', { lights: [tiled()], renderer: { reversedDepth: true } }],
    ['tile-transmitted', 'warn fail fail pass', { lights: [tiled()], renderer: { transmitted: true } }],
    ['tile-resolution', 'warn warn fail warn', { lights: [tiled([1024, 1024])] }],
    ['tile-layers', 'fail fail pass pass', { lights: [tiled([512, 512], ['crate'])] }],
    ['tile-vsm', 'fail fail fail fail', { lights: [tiled()], renderer: { filter: 'vsm' } }],
    ['csm-lost-filter', 'fail fail fail pass', { lights: [cascaded({ shadow: settings({ hasFilterNode: true }) })] }],
    [
      'csm-lost-map-type',
      'warn warn pass pass',
      { lights: [cascaded({ shadow: settings({ hasWideMapType: true }) })] },
    ],
    ['non-square-pcf', 'warn warn pass pass', { lights: [sun({ shadow: settings({ mapSize: [1024, 512] }) })] }],
    ['pcf-soft-removed', 'pass warn warn warn', { renderer: { filter: 'pcf-soft' } }],
    ['default-node-value', 'fail fail fail pass', { lights: [sun({ attached: 'null', built: 'none' })] }],
    ['default-node-value', 'pass pass pass fail', { lights: [sun({ attached: 'undefined', built: 'none' })] }],
  ])('%s gives %s', (id, expected, scene) => {
    const verdicts = ['185', '186', '187', '188'].map((three) => verdictOf(id, { ...scene, three }));
    expect(verdicts.join(' ')).toBe(expected);
  });
});

describe('a trap fails only where the scene triggers it', () => {
  const many = { pixels: 100, metres: 5 };

  it('stale frustums must lose a shadow', () => {
    const seeing = (lostOutsideSides) => ({ lights: [cascaded({ coverage: coverage({ lostOutsideSides }) }, 0.4)] });
    expect(verdictOf('csm-stale-frustums', seeing(many))).toBe('fail');
    expect(verdictOf('csm-stale-frustums', seeing({ pixels: 2, metres: 5 }))).toBe('warn');
  });

  it('bare ground beyond the far plane matters only under reversed depth', () => {
    const lights = [cascaded({ coverage: coverage({ beyondFar: many }) })];
    expect(judge({ lights }).filter(({ verdict }) => verdict === 'fail')).toEqual([]);
    expect(verdictOf('reversed-far', { lights, renderer: { reversedDepth: true } })).toBe('fail');
  });

  it('a caster before the near plane asks for a wider margin, and a far plane to match', () => {
    const lights = [cascaded({ coverage: coverage({ lostBeforeNear: { ...many, caster: 'tower' } }) })];
    expect(findingOf('csm-depth-range', { lights })).toMatchObject({
      object: 'tower',
      hint: expect.stringMatching(/`lightMargin` from 20 to 26, .* from 100 to 117/),
    });
  });

  it('a second sun must have other casters, and the same direction', () => {
    const withSecond = (changes) => ({ lights: [sun(), sun({ name: 'second', ...changes })] });
    expect(verdictOf('overlay-light', withSecond({ layers: 2 }))).toBe('fail');
    expect(verdictOf('overlay-light', withSecond({}))).toBe('warn');
    expect(verdictOf('overlay-light', withSecond({ layers: 2, toLight: [0.6, 0.8, 0] }))).toBe('pass');
  });

  it('a local lookup position must be off by more than a bias', () => {
    const at = (offsetMetres) => ({
      meshes: [{ name: 'sea', groups: [], trait: 'local-receiver-position', offsetMetres }],
    });
    expect(verdictOf('local-receiver-position', at(2))).toBe('fail');
    expect(verdictOf('local-receiver-position', at(0.01))).toBe('warn');
  });
});

it('finds nothing in a sound scene, and gives no advice on a set-up of its own', () => {
  expect(judge({})).toEqual([]);
  expect(verdictOf('csm-dispose', { lights: [cascaded()] })).toBe('warn');
  expect(judge({ lights: [cascaded()], kind: 'csm' })).toEqual([]);
});

it('reports a trap once, at the first moment in which it fails', () => {
  const moments = [0, 100, 200].map((pixels, frame) => ({
    frame,
    meshes: [],
    lights: [cascaded({ coverage: coverage({ lostOutsideSides: { pixels, metres: 1 } }) }, 0.4)],
  }));
  expect(judge({ moments, kind: 'csm' })).toMatchObject([{ verdict: 'fail', light: 'sun', frame: 1 }]);
});

it('warns once of all meshes that share a trap and are not waived, and fails each by itself', () => {
  const meshesWith = (trait) => ['oak', 'ash', 'elm'].map((name) => ({ name, groups: [], trait, offsetMetres: 9 }));
  expect(judge({ meshes: meshesWith('unshared-cut-out'), waive: 'oak' })).toMatchObject([
    { verdict: 'warn', object: 'ash', others: ['elm'] },
  ]);
  const failures = judge({ meshes: meshesWith('local-receiver-position'), lights: [sun()] });
  expect(failures.map(({ verdict, object }) => `${verdict} ${object}`)).toEqual(['fail oak', 'fail ash', 'fail elm']);
});

it("honours a waiver for a mesh's group", () => {
  const meshes = [{ name: 'leaf', groups: ['hedge'], trait: 'unshared-cut-out', offsetMetres: 0 }];
  expect(judge({ meshes, waive: 'wall' })).toHaveLength(1);
  expect(judge({ meshes, waive: 'hedge' })).toEqual([]);
});

it('advises only what holds on the revision', () => {
  const meshes = [{ name: 'leaf', groups: [], trait: 'unshared-cut-out', offsetMetres: 0 }];
  const placesOn = (revision) =>
    judge({ meshes, three: String(revision) })[0]
      .hint.split(':')[0]
      .match(/maskNode|colorNode|alphaMap/g);
  expect([176, 181, 183].map(placesOn)).toEqual([['alphaMap'], ['colorNode', 'alphaMap'], ['maskNode', 'colorNode']]);
  const lights = [sun({ type: 'point', hasStaleMapSize: true })];
  const verdictOn = (revision) => verdictOf('unresized-map', { lights, three: String(revision), drawnBy: 'webgl' });
  expect([181, 182].map(verdictOn)).toEqual(['fail', 'warn']);
});

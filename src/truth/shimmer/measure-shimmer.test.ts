import { expect, test } from 'vitest';
import { measureShimmer } from './measure-shimmer.ts';

// A floor of 64 by 64 metres, seen and lit from straight above: a pixel is a metre, and a texel two.
const SIZE = 64;
const IDENTITY = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1];
const WHOLE_FLOOR = { centre: [0, 0, 0], radius: 50 };

/** `shade(x, y)` is the visibility at a pixel. The map is `halfWidth` metres to each side of `mapX`. */
function sample({ shade = (x) => Number(x > 20), depth = 5, mapX = 0, halfWidth = 256, tilt = 0, ...rest } = {}) {
  const words = new Uint32Array(SIZE * SIZE * 4);
  const floats = new Float32Array(words.buffer);
  for (let pixel = 0; pixel < SIZE * SIZE; pixel++) {
    floats[pixel * 4] = depth;
    const level = 1 + Math.round(254 * shade(pixel % SIZE, Math.floor(pixel / SIZE)));
    words.set([1 | (0x820 << 20), 0x80008000, level], pixel * 4 + 1);
  }
  const worldToClip = [1 / halfWidth, 0, 0, 0, 0, 1 / halfWidth, 0, 0, 0, 0, -0.01, 0, -mapX / halfWidth, 0, 0.5, 1];
  const sun = { name: 'sun', type: 'directional', filter: 'pcf', power: 1, shadowIntensity: 1, position: [0, 0, 9] };
  const maps = [{ worldToClip, width: 256, height: 256, supportTexels: 1 }];
  return {
    surface: {
      width: SIZE,
      height: SIZE,
      layers: [words],
      viewport: [0, 0, SIZE, SIZE],
      projection: IDENTITY.with(0, 2 / SIZE).with(5, 2 / SIZE),
      viewToWorld: IDENTITY,
    },
    lights: [{ ...sun, towardsLight: [Math.sin(tilt), 0, Math.cos(tilt)], maps }],
    receivers: ['floor'],
    movers: [],
    shaderDriven: [],
    isAccumulated: false,
    ...rest,
  };
}

/** `scene` gets the camera's travel, the number of the step and more, and returns what `sample` takes. */
async function measure(scene) {
  let [travel, turn, step] = [0, 0, 0];
  const move = async (metres, degrees, isRestless) => {
    travel += metres;
    turn += degrees;
    return sample(scene(travel, ++step, isRestless, turn));
  };
  return measureShimmer(sample(scene(0, 0, false, 0)), move);
}

const stepsOf = async (scene) => (await measure(scene)).steps;
const firstPan = (steps) => steps.find(({ motion }) => motion === 'sub-texel pan');
const changesOf = (steps) => steps.reduce((sum, { changed }) => sum + changed, 0);
/** The shadow's edge goes back and forth by a pixel. */
const crawling = (step) => (x) => Number(x > 20 + (step % 2));

test('a map that follows the camera by whole texels changes nothing', async () => {
  const steps = await stepsOf((travel) => ({ mapX: 2 * Math.round(travel / 2) }));
  expect(steps).toHaveLength(12);
  expect(steps.every(({ changed, judged }) => changed === 0 && judged === SIZE * SIZE)).toBe(true);
});

test.each([
  ['slid', (travel) => ({ mapX: travel })],
  ['resized', (travel) => ({ halfWidth: 256 + travel })],
  ['turned', (travel) => ({ tilt: travel / 1000 })],
])('a map that is %s by the camera crawls', async (cause, follow) => {
  const steps = await stepsOf((travel, step) => ({ ...follow(travel), shade: crawling(step) }));
  expect(firstPan(steps)).toMatchObject({ cause, changed: SIZE, receiver: 'floor', light: 'sun', texelMetres: 2 });
});

test('a few soft flips in a map on its grid are rounding, and an outright one is not', async () => {
  const flipping = (by) => (_, step) => ({ shade: (x, y) => (x === 20 && y === 9 ? by * (step % 2) : Number(x > 20)) });
  expect(firstPan(await stepsOf(flipping(0.4)))).toMatchObject({ changed: 0, rounded: 1 });
  expect(firstPan(await stepsOf(flipping(1)))).toMatchObject({ changed: 1, rounded: 0 });
});

test.each([
  ['a caster that moved', () => ({ movers: [WHOLE_FLOOR] })],
  ['a caster that its shader moves while time stands still', () => ({ shaderDriven: [WHOLE_FLOOR] })],
  ['a receiver that moved', (step) => ({ depth: 5 + step })],
  ['a sun that turns steadily by itself', (step) => ({ tilt: step / 1000 })],
])('%s excuses the change', async (_, excuse) => {
  expect(changesOf(await stepsOf((_, step) => ({ shade: crawling(step), ...excuse(step) })))).toBe(0);
});

test('a moving caster excuses only what lies under it', async () => {
  const movers = [{ centre: [-11, 32, 0], radius: 8 }];
  const steps = await stepsOf((travel, step) => ({ mapX: travel, shade: crawling(step), movers }));
  expect(firstPan(steps).changed).toBe(SIZE - 16);
});

test('a sun that shakes crawls, unless the picture is accumulated', async () => {
  const shaking = (isAccumulated) => (_, step) => ({ tilt: (step % 2) / 1000, shade: crawling(step), isAccumulated });
  expect(changesOf(await stepsOf(shaking(false)))).toBeGreaterThan(10 * SIZE);
  expect(changesOf(await stepsOf(shaking(true)))).toBe(0);
});

test('a sun that turns with the camera is a headlight, which may turn as it travels too', async () => {
  const { steps, unmeasured } = await measure((travel, step, _, turn) => ({
    tilt: (travel + turn) / 1000,
    shade: crawling(Math.max(0, step - 1)),
  }));
  expect([changesOf(steps), unmeasured]).toEqual([0, [{ light: 'sun', because: 'light moves' }]]);
});

const RESTLESS = [
  ['casters move', () => ({ shaderDriven: [WHOLE_FLOOR] })],
  ['light moves', (step) => ({ tilt: step / 1000 })],
];

test.each(RESTLESS)('nothing is measured where the %s and the map stays', async (because, unrest) => {
  const { steps, unmeasured } = await measure((_, step) => ({ shade: crawling(step), ...unrest(step) }));
  expect([steps, unmeasured]).toEqual([[], [{ light: 'sun', because }]]);
});

test.each(RESTLESS)('where the %s, a map that travels is compared with the same instant', async (_, unrest) => {
  const following = (crawls) => (travel, step, isRestless) => {
    const untravelled = isRestless ? sample({ ...unrest(step), shade: crawling(step + crawls) }) : undefined;
    return { ...unrest(step), mapX: travel, shade: crawling(step), untravelled };
  };
  expect(firstPan(await stepsOf(following(1)))).toMatchObject({ changed: SIZE, cause: 'slid' });
  const { steps, unmeasured } = await measure(following(0));
  expect([steps.length, changesOf(steps), unmeasured]).toEqual([11, 0, []]);
});

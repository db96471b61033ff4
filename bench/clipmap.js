// The clipmap beside stock CSM (4 x 1024², 500 m) on the city flight, in one run. Build first.
// node bench/clipmap.js --adapter hardware --size 1920x1080
import { fileURLToPath } from 'node:url';
import { authored } from '../dist/index.js';
import { publish, runBenchmark } from './table.js';

const source = (path) => fileURLToPath(new URL(path, import.meta.url));
const FLIGHT = source('../fixtures/city-flight.js');
const shared = { mapSize: authored(1024), distance: authored(500) };

function configFor(frames) {
  const scene = (file, topologies, checks, length) => ({
    source: file,
    topologies,
    checks,
    frames: Math.min(frames, length),
  });
  return {
    topologies: { clipmap: { kind: 'clipmap', ...shared }, csm: { kind: 'csm', cascades: authored(4), ...shared } },
    scenes: {
      flight: scene(FLIGHT, ['clipmap'], ['trace', 'resources'], Infinity),
      // CSM draws much the same on every frame, and would take most of the time.
      reference: scene(FLIGHT, ['csm'], ['trace', 'resources'], 100),
      movers: scene(source('scenes/city-movers.js'), ['clipmap'], ['trace', 'resources', 'truth', 'cache'], 200),
      still: scene(source('scenes/city-still.js'), ['clipmap'], ['trace'], 20),
      unshadowed: scene(source('scenes/city-unshadowed.js'), ['as-authored'], ['trace'], Infinity),
      quality: scene(FLIGHT, ['clipmap', 'csm'], ['truth', 'shimmer'], 2),
    },
  };
}

const benchmark = await runBenchmark('clipmap', configFor);
const { figure } = benchmark;
const row = (name, scene, metric, target, theirMetric = metric) => ({
  name,
  ours: figure(scene, 'clipmap', metric),
  theirs: figure(scene === 'quality' ? scene : 'reference', 'csm', theirMetric),
  ...target,
});
const wholeFrame = (name, metric, target) =>
  row(name, 'flight', metric, { ...target, others: [figure('unshadowed', 'as-authored', metric)] });
await publish(
  benchmark,
  ['Clipmap', 'CSM', 'No shadows'],
  [
    row('Shadow draws, mean', 'flight', 'shadow.draws.mean', { maxRatio: 0.02 }),
    row(
      "Shadow draws, worst frame against CSM's mean",
      'flight',
      'shadow.draws.max',
      { maxRatio: 0.1 },
      'shadow.draws.mean',
    ),
    row('Shadow draws with 20 movers, mean', 'movers', 'shadow.draws.mean', { maxRatio: 0.05 }),
    row('Shadow draws, still camera and scene', 'still', 'shadow.draws.max', { max: 0, theirs: undefined }),
    row('Shadow CPU p95', 'flight', 'shadow.cpu.p95', { maxRatio: 0.1 }),
    wholeFrame('Whole-frame CPU p95', 'frame.cpu.p95'),
    row('Shadow GPU p95', 'flight', 'shadow.gpu.p95', { needsGpu: true }),
    wholeFrame('Whole-frame GPU p95', 'frame.gpu.p95', { maxRatio: 0.5, needsGpu: true }),
    wholeFrame('Whole-frame GPU, fastest frame', 'frame.gpu.min', { needsGpu: true }),
    row('Truth error', 'quality', 'truth.errorRatio', { maxRatio: 1.1 }),
    row('Shimmer a step', 'quality', 'shimmer.ratio', { max: 0.0001 }),
    row('Stale pixels with 20 movers', 'movers', 'truth.staleRatio', { max: 0, theirs: undefined }),
    row('Shadow bytes', 'flight', 'shadow.bytes', { max: 32 * 2 ** 20 }),
    row('Shadow bytes with 20 movers', 'movers', 'shadow.bytes', { max: 64 * 2 ** 20 }),
  ],
);

// The cascade atlas beside stock CSM (4 x 1024²) and SunLight, in one run on r186, which has both. Build first.
// node bench/cascade-atlas.js --adapter hardware --size 1920x1080
import { fileURLToPath } from 'node:url';
import { authored } from '../dist/index.js';
import { publish, runBenchmark } from './table.js';

const source = (path) => fileURLToPath(new URL(path, import.meta.url));
const FLIGHT = source('../fixtures/city-flight.js');
const KINDS = ['cascade-atlas', 'csm', 'sun'];
/** Every kind has the same shadow distance in a scene, in metres. */
const DISTANCES = { city: 500, lab: 20 };

function configFor(frames) {
  const topologies = Object.entries(DISTANCES).flatMap(([place, metres]) =>
    KINDS.map((kind) => [`${place}-${kind}`, { kind, distance: authored(metres) }]),
  );
  const scene = (file, place, kinds, checks, length) => ({
    source: file,
    topologies: kinds.map((kind) => `${place}-${kind}`),
    checks,
    frames: Math.min(frames, length),
  });
  const [ours, stock] = [KINDS.slice(0, 1), KINDS.slice(1)];
  return {
    topologies: Object.fromEntries(topologies),
    scenes: {
      flight: scene(FLIGHT, 'city', ours, ['trace', 'resources'], Infinity),
      // The stock nodes draw much the same on every frame, and would take most of the time.
      reference: scene(FLIGHT, 'city', stock, ['trace', 'resources'], 40),
      still: scene(source('scenes/city-still.js'), 'city', ours, ['trace'], 10),
      quality: scene(FLIGHT, 'city', KINDS, ['truth', 'shimmer'], 2),
      far: scene(source('scenes/city-far.js'), 'city', ours, ['shimmer'], 2),
      lab: scene(source('../fixtures/lighting-lab.js'), 'lab', KINDS, ['truth'], 2),
      cycles: scene(source('scenes/city-rebuilt.js'), 'city', ours, ['lifecycle'], 30),
    },
  };
}

const benchmark = await runBenchmark('cascade-atlas', configFor, { three: ['186'] });

/** `stockScene` is where CSM and SunLight were measured; null if they were not. */
function row(name, scene, metric, target = {}, stockScene = scene === 'flight' ? 'reference' : scene) {
  const figure = (within, kind) => benchmark.figure(within, `${scene === 'lab' ? 'lab' : 'city'}-${kind}`, metric);
  const [theirs, ...others] = stockScene ? KINDS.slice(1).map((kind) => figure(stockScene, kind)) : [];
  return { name, ours: figure(scene, KINDS[0]), theirs, others, ...target };
}

await publish(
  benchmark,
  ['Cascade atlas', 'CSM', 'SunLight'],
  [
    row('Depth textures that a receiver binds', 'flight', 'bind.depthTextures'),
    row('Shadow draws, still camera and scene', 'still', 'shadow.draws.max', { max: 0 }, null),
    row('Contact draws, still camera and scene', 'still', 'contact.draws.max', { max: 0 }, null),
    row('Shadow draws, mean', 'flight', 'shadow.draws.mean', { maxRatio: 1 }),
    row('Shadow draws, worst frame', 'flight', 'shadow.draws.max'),
    row('Contact draws, mean', 'flight', 'contact.draws.mean', {}, null),
    row('Shadow CPU p95', 'flight', 'shadow.cpu.p95'),
    row('Whole-frame CPU p95', 'flight', 'frame.cpu.p95'),
    row('Whole-frame GPU, fastest frame', 'flight', 'frame.gpu.min', { needsGpu: true }),
    row('Whole-frame GPU p95', 'flight', 'frame.gpu.p95', { needsGpu: true }),
    row('Shadow bytes', 'flight', 'shadow.bytes'),
    row('Contact bytes', 'flight', 'contact.bytes', {}, null),
    row('Shimmer a step', 'quality', 'shimmer.ratio', { max: 0.0001 }),
    row('Shimmer a step, 100 km out', 'far', 'shimmer.ratio', { max: 0.0001 }, null),
    row('Truth error, city', 'quality', 'truth.errorRatio', { maxRatio: 1.1 }),
    row('Truth error, lab', 'lab', 'truth.errorRatio', { maxRatio: 1.1 }),
    row('Contact gap, city: width', 'quality', 'truth.contactGap', { maxRatio: 1 }),
    row('Contact gap, city: pixels', 'quality', 'truth.contactGapRatio', { maxRatio: 1 }),
    row('Contact gap, lab: width', 'lab', 'truth.contactGap', { maxRatio: 1 }),
    row('Contact gap, lab: pixels', 'lab', 'truth.contactGapRatio', { maxRatio: 1 }),
    row('Acne, lab', 'lab', 'truth.acneRatio', { max: 0 }),
    row('Lifted contacts, lab', 'lab', 'truth.detachmentRatio', { max: 0 }),
    row('Growth over attach and dispose cycles', 'cycles', 'lifecycle.cycleGrowth', { max: 0 }, null),
  ],
);

import { authored, defineConfig, derived, gated, measured } from 'shadowcheck';

/** The lab and the yard take every check. The others take fewer, which keeps `npm start` to about a minute. */
const checks = ['golden', 'truth', 'trace'] as const;

export default defineConfig({
  target: {
    width: authored(320, 'small enough to render in software on two cores'),
    height: authored(180),
    dpr: authored(1),
    refreshHz: authored(60),
  },
  frames: authored(16, 'enough to meet every update of a cache, and the origin rebase'),
  scenes: {
    'lighting-lab': { source: './fixtures/lighting-lab.js' },
    courtyard: { source: './fixtures/courtyard.js', topologies: ['bounded'], checks: [...checks, 'shimmer'] },
    city: { source: './fixtures/city.js', checks: [...checks, 'resources'] },
    field: { source: './fixtures/field.js', checks: [...checks, 'rules'] },
    'physics-yard': { source: './fixtures/physics-yard.js' },
  },
  topologies: {
    bounded: { kind: 'single', mapSize: authored(1024, 'the courtyard is seen whole, so one map serves') },
  },
  profile: 'compatibility',
  budgets: [
    gated('shadow.bytes', { max: '64 MiB', why: 'a quarter of the textures that a phone can spare' }),
    gated('frame.gpu.p50', { max: derived('0.5 * frameAllowance'), adapter: 'hardware', why: 'post needs the rest' }),
    measured('shadow.draws.mean', { tolerance: '5%', why: 'no silent growth' }),
    gated('presentation.frames', { min: 16, scenes: ['physics-yard'], why: 'every frame is sealed and drawn' }),
  ],
});
